import type { VNode } from 'preact';
import { formatShare, formatValue, formatWithin, linearAxis } from '../../series/index.js';
import type { Estimate, Panel } from '../../statistics/panels.js';

/** A place along a bar, for a style. */
export const percent = (unit: number): string => `${100 * Math.max(0, Math.min(unit, 1))}%`;

const badIfNan = (value: number | string): string | undefined => (Number.isNaN(value) ? 'rxm-bad' : undefined);

function EstimateRow({ estimate }: { estimate: Estimate }): VNode {
  const { label, value, low, high, level, scale, baseline } = estimate;
  const { toUnit } = linearAxis(scale);
  const [text, from, to] = [value, low, high].map((one) => formatWithin(one, high - low));
  const [start, end] = scale.map((one) => formatWithin(one, scale[1] - scale[0]));
  const isKnown = low <= high;
  return (
    <li>
      <span>{label}</span> <b class={badIfNan(value)}>{text}</b>{' '}
      <span class="rxm-interval" aria-hidden="true" data-from={start} data-to={end}>
        {baseline !== undefined && <i style={{ left: percent(toUnit(baseline)) }} />}
        {isKnown && <span style={{ left: percent(toUnit(low)), right: percent(1 - toUnit(high)) }} />}
        {Number.isFinite(value) && <em style={{ left: percent(toUnit(value)) }} />}
      </span>
      <span class="rxm-note">{isKnown && `${formatShare(level)}: ${from} to ${to}`}</span>
    </li>
  );
}

/** A panel's verdict, its values in their confidence intervals, and its other values. */
export function Headline({ panel }: { panel: Panel }): VNode | null {
  const { verdict, estimates = [], facts = [] } = panel;
  if (verdict === undefined && estimates.length + facts.length === 0) return null;
  return (
    <div class="rxm-headline">
      {verdict && <p class="rxm-verdict">{verdict}</p>}
      {estimates.length > 0 && (
        <ul aria-label="Values with confidence intervals">
          {estimates.map((estimate) => (
            <EstimateRow key={estimate.label} estimate={estimate} />
          ))}
        </ul>
      )}
      {facts.length > 0 && (
        <ul class="rxm-values" aria-label="Values">
          {facts.map(([label, value]) => (
            <li key={label}>
              <span>{label}</span>{' '}
              <b class={badIfNan(value)}>{typeof value === 'string' ? value : formatValue(value)}</b>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
