import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { MEASURE_OF, type LayerCourse, type Looks } from '../../layers/looks.js';
import { between, countOf, formatStep, nearestIndex } from '../../series/index.js';
import type { Board } from '../board.js';
import { Card, Notes } from '../card.js';
import { layersCardId } from '../findings/chosen-finding.js';
import { isFatal, problemName } from '../findings/finding-button.js';
import { HEADINGS, looksCsv, measuresOf, readingOf, scaleOf } from './measures.js';
import { Strip } from './strip.js';

const KEY = 'Sizes are root mean squares, and updates relative to the weights · A dead unit gave only 0 in that batch';

interface LayersProps {
  readonly board: Board;
  readonly run: string;
  readonly looks: Looks;
}

/** Each look reaches halfway to its neighbours. */
function edgesOf(steps: readonly number[]): number[] {
  const [first, last] = [steps[0], steps.at(-1)!];
  const halfways = steps.slice(1).map((step, index) => ((steps[index] + step) / 2 - first) / (last - first || 1));
  return [0, ...halfways, 1];
}

function LayerTable({ board, run, looks }: LayersProps): VNode {
  const { cursor$, model, finding: chosen } = board;
  const { steps, edges, columns } = useMemo(() => {
    const steps = Array.from(looks.steps);
    return {
      steps,
      edges: edgesOf(steps),
      columns: measuresOf(looks).map((measure) => ({ measure, scale: scaleOf(looks, measure) })),
    };
  }, [looks]);
  const [pointedAt, setPointedAt] = useState<number>();
  useLayoutEffect(() => {
    const subscription = cursor$.subscribe((cursor) => setPointedAt(cursor?.axis === 'step' ? cursor.x : undefined));
    return () => subscription.unsubscribe();
  }, []);
  const pointAt = (x: number | undefined): void => cursor$.next(x === undefined ? x : { axis: 'step', x });
  function followPointer({ currentTarget, clientX }: PointerEvent): void {
    const { left, width } = (currentTarget as Element).querySelector('svg')!.getBoundingClientRect();
    pointAt(between(steps[0], steps.at(-1)!, Math.max(0, Math.min((clientX - left) / width, 1))));
  }

  const isChosenRun = chosen?.run === run;
  const look = nearestIndex({ x: steps }, pointedAt ?? (isChosenRun ? chosen.step : Infinity));
  const findings = model.summaries.get(run)?.findings ?? [];
  function rowOf(layer: LayerCourse): VNode {
    const own = findings.filter((finding) => finding.layer === layer.name);
    return (
      <tr
        key={layer.name}
        data-failing={own.length > 0}
        aria-current={isChosenRun && chosen.layer === layer.name ? 'true' : undefined}
      >
        <th scope="row">
          {layer.name}
          {own.map((finding) => (
            <>
              {' '}
              <span class="rxm-badge" data-fatal={isFatal(finding)} title={finding.message}>
                {problemName(finding)}
              </span>
            </>
          ))}
        </th>
        {columns.map(({ measure, scale }) => (
          <td
            data-measure={measure}
            data-failing={own.some(({ problem }) => MEASURE_OF[problem] === measure)}
            onPointerMove={followPointer}
          >
            <div>
              <Strip layer={layer} measure={measure} scale={scale} edges={edges} look={look} />
              <span>{readingOf(layer, measure, look)}</span>
            </div>
          </td>
        ))}
      </tr>
    );
  }
  const span = `${countOf(looks.layers.length, 'layer')}, steps ${formatStep(steps[0])} to ${formatStep(steps.at(-1)!)}`;
  return (
    <>
      <div class="rxm-caption">
        <Notes texts={[span, looks.isThinned && `${formatStep(steps.length)} of the watched steps`]} />
        <label class="rxm-switch rxm-step">
          <b>Step {formatStep(steps[look])}</b>
          <input
            type="range"
            aria-label="Step"
            aria-valuetext={formatStep(steps[look])}
            max={steps.length - 1}
            value={look}
            onInput={({ currentTarget }) => pointAt(steps[currentTarget.valueAsNumber])}
            onBlur={() => pointAt(undefined)}
          />
        </label>
      </div>
      <div class="rxm-layers" onPointerLeave={({ pointerType }) => pointerType === 'mouse' && pointAt(undefined)}>
        <table aria-label="Layers">
          <thead>
            <tr>
              <th scope="col">Layer</th>
              {columns.map(({ measure, scale }) => (
                <th scope="col">
                  {HEADINGS[measure]} <span class="rxm-note">{scale.label}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>{looks.layers.map(rowOf)}</tbody>
        </table>
      </div>
      <Notes
        texts={[KEY, looks.layers.some(({ isNonFinite }) => isNonFinite.includes(1)) && 'Pale red is NaN or Infinity']}
      />
    </>
  );
}

/** A model from its inputs to its outputs: how each layer has fared, with those that fail marked. */
export function LayersCard({ board, run, looks }: LayersProps): VNode {
  return (
    <Card board={board} id={layersCardId(run)} title={`Layers of ${run}`} isWide toCsv={async () => looksCsv(looks)}>
      {() => <LayerTable board={board} run={run} looks={looks} />}
    </Card>
  );
}
