import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { Swatch, Table } from '../table.js';
import { useAnswer } from '../use-answer.js';
import type { Readout } from './scene.js';

/** The readout, refined if it can be. The one before stays meanwhile, so that no range flickers between two values. */
export function useRefined(readout: Readout): { readout: Readout; isWaiting: boolean } {
  const { answer, isWaiting } = useAnswer(readout.refine && JSON.stringify(readout), '', () => readout.refine!());
  const shown = useRef(readout);
  if (!isWaiting) shown.current = answer ?? readout;
  return { readout: shown.current, isWaiting };
}

/** `onPoint` is told which row is pointed at. */
export function ReadoutView({
  readout,
  onPoint,
}: {
  readout: Readout;
  onPoint: (key: string | undefined) => void;
}): VNode {
  if ('facts' in readout) {
    return (
      <dl class="rxm-facts">
        {readout.facts.map(([heading, text]) => (
          <div>
            <dt>{heading}</dt>
            <dd class={/^(NaN|-?Infinity)$/.test(text) ? 'rxm-bad' : undefined}>{text}</dd>
          </div>
        ))}
      </dl>
    );
  }
  const rows = readout.rows.map(({ key, colour, dash, cells: [label, ...values] }) => ({
    key,
    cells: [
      <>
        {colour && <Swatch colour={colour} dash={dash} />}
        {label}
      </>,
      ...values,
    ],
  }));
  return <Table label="Values" headings={readout.headings.map((text) => ({ text }))} rows={rows} onPoint={onPoint} />;
}
