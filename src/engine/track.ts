import {
  isShapelessEmpty,
  listAxes,
  matchFeatures,
  readTensor,
  readWeights,
  sizeOf,
  type Batch,
  type FeatureAxis,
} from '../tensor/index.js';
import { checkSameFeatures, createLayout, layoutOf, RANK_ONE_ADVICE } from './layout.js';
import { Memory } from './memory.js';
import { refuseNonFinite } from './non-finite.js';
import type { Settings } from './options.js';
import type { Restored } from './restore.js';
import type { Layout, Summarizer, Summary } from './statistic.js';

/** An input that has passed every check. `[]` has no batch. */
export interface Checked {
  readonly layout: Layout;
  readonly batch: Batch | undefined;
}

/** One statistic of one stream of numbers or tensors: a record has a track for each key. */
export class Track<State extends Summary> {
  /** Set by the first input. Until a summary is held it is only a guess, which the next input may replace. */
  layout: Layout = createLayout([], []);
  private readonly remembered: Memory<State>;

  constructor(
    private readonly summarizer: Summarizer<State>,
    private readonly settings: Settings,
    /** The user's choice, if there is one. */
    private featureAxis: FeatureAxis | undefined,
    private readonly defaultAxis: FeatureAxis,
  ) {
    // A feature that gets no sample stands still.
    const factorsFor = (newer: State, decay: number): Float64Array =>
      summarizer.counts(newer).map((count) => (count > 0 ? decay : 1));
    this.remembered = new Memory(
      summarizer.merge,
      (older, newer, decay) => summarizer.scale(older, factorsFor(newer, decay)),
      settings,
    );
  }

  get isEmpty(): boolean {
    return this.remembered.isEmpty;
  }

  get total(): State {
    return this.remembered.isEmpty ? this.summarizer.empty(sizeOf(this.layout.shape)) : this.remembered.total;
  }

  reset(): void {
    this.remembered.reset();
  }

  add(value: unknown, weight: unknown, mask: unknown): this {
    const isPlainNumber = Number.isFinite(value) && weight === undefined && mask === undefined;
    if (isPlainNumber && this.layout.shape.length === 0 && this.summarizer.addNumber) this.addNumber(value as number);
    else this.commit(this.check(value, weight, mask));
    return this;
  }

  private addNumber(value: number): void {
    const { remembered, summarizer } = this;
    if (remembered.keepsAll && !remembered.isEmpty) remembered.total = summarizer.addNumber!(remembered.total, value);
    else remembered.push(summarizer.addNumber!(summarizer.empty(1), value));
  }

  /** Reads an input and throws if it does not fit. It changes nothing. */
  check(value: unknown, weight: unknown, mask: unknown): Checked {
    const values = readTensor(value);
    const { shape } = values;
    const choice = this.featureAxis === undefined ? this.defaultAxis : this.featureAxis;
    if (isShapelessEmpty(shape)) {
      return { layout: this.isEmpty ? layoutOf(shape, choice === null ? null : -1) : this.layout, batch: undefined };
    }
    const layout = this.isEmpty ? layoutOf(shape, choice) : this.layout;
    const mayBeColumn = this.featureAxis === undefined && shape.length === 1 && layout.shape.length <= 1;
    const hint = mayBeColumn ? `; ${RANK_ONE_ADVICE}` : '';
    const featureAxes = matchFeatures(shape, listAxes(choice, shape.length), layout.shape, hint);
    const batch: Batch = {
      values,
      featureAxes,
      features: sizeOf(layout.shape),
      weights: weight === undefined ? undefined : readWeights('weight', weight, shape, featureAxes),
      mask: mask === undefined ? undefined : readWeights('mask', mask, shape, featureAxes),
      skipNonFinite: (this.settings.nonFinite ?? 'propagate') !== 'propagate',
    };
    return { layout, batch };
  }

  /** Adds a checked input. If it throws, nothing has changed. */
  commit({ layout, batch }: Checked): void {
    const { remembered, summarizer } = this;
    const refuses = this.settings.nonFinite === 'error';
    if (batch === undefined) {
      // It still takes its place in a window.
      if (!remembered.isEmpty) remembered.push(summarizer.empty(sizeOf(layout.shape)));
    } else if (remembered.keepsAll && !remembered.isEmpty && !refuses && summarizer.add) {
      remembered.total = summarizer.add(remembered.total, batch);
    } else {
      const summary = summarizer.of(batch);
      if (refuses && summary.skipped > 0) refuseNonFinite(batch);
      remembered.push(summary);
    }
    this.layout = layout;
  }

  /** Throws unless `absorb` can take this snapshot. */
  checkRestored({ layout, summary }: Restored<State>): void {
    if (summary === undefined) return;
    const choice = this.featureAxis;
    const isFree = choice === undefined || layout.shape.length === 0;
    if (!this.isEmpty) checkSameFeatures(this.layout, layout);
    else if (!isFree) checkSameFeatures({ ...layout, featureAxis: listAxes(choice, layout.shape.length) }, layout);
  }

  /** Adds a checked snapshot, as one input. The first one also settles the axes that the user left open. */
  absorb({ layout, summary }: Restored<State>): void {
    if (this.isEmpty) this.layout = layout;
    if (summary === undefined) return;
    if (this.isEmpty && this.featureAxis === undefined) this.featureAxis = layout.featureAxis;
    this.remembered.push(summary);
  }
}
