import { checkValue, mapFields, within } from '../../core/checks/index.js';
import type { Absent, TensorBatch, FiguresOf, Input } from '../../core/tensor/index.js';
import {
  aWindow,
  isSnapshotLike,
  snapshotEngine,
  tensorReader,
  type Engine,
  type Window,
} from '../../core/engine/index.js';
import { printAs } from './print-as.js';
import { momentStatistic } from './statistic.js';
import type { MomentSummary } from './snapshot.js';
import type { Moments } from './types.js';

type MomentEngine = Engine<MomentSummary, TensorBatch, Moments>;

/**
 * The last `size` values, without a stream. Tensors go element by element, and records key by key; name their type,
 * as in `new WindowedMean<Float32Array>(5)`. Each result is `undefined` while the window is empty. A NaN shows until
 * it has left the window.
 *
 * @example
 * ```ts
 * import { WindowedMean } from 'rxjs-metrics';
 *
 * const recent = new WindowedMean(5);
 * for (let loss = 0; loss <= 12; loss++) recent.append(loss);
 * console.log(recent.last(), recent.mean(), recent.min()); // → 12 10 8
 * ```
 */
export class WindowedMean<T extends Input<T> = number> {
  private engines: { readonly all: MomentEngine; readonly newest: MomentEngine } | undefined;

  constructor(private readonly size: Window) {
    within('WindowedMean', () => checkValue('size', size, aWindow));
    printAs(this, () => ({ size, last: this.last(), mean: this.mean(), min: this.min(), max: this.max() }));
  }

  /** Copies a value into the window. `null` and `undefined` add nothing, and a call that throws changes nothing. */
  append(value: T | Absent): this {
    if (value === null || value === undefined) return this;
    const engines = this.engines ?? { all: openEngine(this.size), newest: openEngine(1) };
    within('WindowedMean.append', () => engines.all.addValue(value));
    engines.newest.addValue(value);
    this.engines = engines;
    return this;
  }

  /** The newest value. */
  last(): FiguresOf<T> | undefined {
    return this.read('newest', 'mean');
  }

  /** The mean of the window. */
  mean(): FiguresOf<T> | undefined {
    return this.read('all', 'mean');
  }

  /** The least value in the window. */
  min(): FiguresOf<T> | undefined {
    return this.read('all', 'min');
  }

  /** The greatest value in the window. */
  max(): FiguresOf<T> | undefined {
    return this.read('all', 'max');
  }

  /** Empties the window. */
  reset(): this {
    this.engines = undefined;
    return this;
  }

  private read(which: 'all' | 'newest', field: 'mean' | 'min' | 'max'): FiguresOf<T> | undefined {
    const stats = this.engines?.[which].output();
    if (stats === undefined) return undefined;
    return (isSnapshotLike(stats) ? stats[field] : mapFields(stats, (moments) => moments[field])) as FiguresOf<T>;
  }
}

function openEngine(window: Window): MomentEngine {
  const engine = snapshotEngine({ ...momentStatistic(), reader: tensorReader({ defaultAxis: 'all' }) }, { window });
  engine.advice = 'pass only the fields to measure';
  return engine;
}
