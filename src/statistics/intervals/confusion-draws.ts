// The interval of any function of a confusion matrix, from seeded draws of a Dirichlet distribution over its cells.
import type { Interval } from '../../core/engine/index.js';
import { outcomesOf, type Outcomes } from '../classification/outcomes.js';
import { filledCellsOf } from '../classification/snapshot.js';
import { hasMatrix } from '../classification/summary.js';
import type { Classification } from '../classification/index.js';
import { gammaSampler, seededRandom } from '../random.js';
import { sumOf } from '../ranks/index.js';
import { criticalT } from './student.js';

/** Samples with one target and one prediction. In a multilabel task, an error has `NO_CLASS` for one of them. */
type Cell = readonly [target: number, predicted: number, weight: number];

const NO_CLASS = -1;

function cellsOf(stats: Classification): Cell[] {
  const { classes, task } = stats;
  if (hasMatrix(stats)) {
    const { keys: indexes, weights } = filledCellsOf(stats);
    return Array.from(indexes, (cell, place) => [Math.floor(cell / classes), cell % classes, weights[place]]);
  }
  const { hits, misses, falseAlarms } = outcomesOf(stats);
  const cells = Array.from(hits, (weight, index): Cell => [index, index, weight]);
  if (task === 'multilabel') {
    hits.forEach((_, label) => cells.push([label, NO_CLASS, misses[label]], [NO_CLASS, label, falseAlarms[label]]));
  } else {
    // Each miss is some class's false alarm. Which one's was not kept, and matters little among so many.
    for (let target = 0, predicted = classes - 1; target < classes && predicted >= 0;) {
      const weight = Math.min(misses[target], falseAlarms[predicted]);
      cells.push(...(target === predicted ? unpaired(target, weight) : [[target, predicted, weight] as const]));
      falseAlarms[predicted] -= weight;
      misses[target] -= weight;
      if (misses[target] === 0) target += 1;
      else predicted -= 1;
    }
  }
  return cells.filter(([, , weight]) => weight > 0);
}

const unpaired = (index: number, weight: number): Cell[] => [
  [index, NO_CLASS, weight],
  [NO_CLASS, index, weight],
];

/** Outcomes that are filled again for each draw. */
class Tally implements Outcomes {
  readonly hits: Float64Array;
  readonly falseAlarms: Float64Array;
  readonly misses: Float64Array;
  right = 0;
  wrong = 0;

  constructor(classes: number) {
    [this.hits, this.falseAlarms, this.misses] = [0, 1, 2].map(() => new Float64Array(classes));
  }

  set({ hits, falseAlarms, misses, right, wrong }: Outcomes): void {
    this.hits.set(hits);
    this.falseAlarms.set(falseAlarms);
    this.misses.set(misses);
    this.right = right;
    this.wrong = wrong;
  }

  add(target: number, predicted: number, weight: number): void {
    if (target === predicted) {
      this.hits[target] += weight;
      this.right += weight;
      return;
    }
    if (predicted !== NO_CLASS) this.falseAlarms[predicted] += weight;
    if (target === NO_CLASS) return;
    this.misses[target] += weight;
    this.wrong += weight;
  }
}

const FEWEST_DRAWS = 200;
const MOST_DRAWS = 1000;
const CELLS_IN_ALL_DRAWS = 2e6;

export interface DrawnMetric {
  readonly metricOf: (outcomes: Outcomes) => number;
  /** The classes that count in it. */
  readonly classes: readonly number[];
  readonly samplesPerWeight: number;
}

/**
 * Cells that are still empty need a prior, but any one prior would pull a metric of many small classes its way. So the low
 * end comes from draws with a few more errors, and the high end from draws with a few more hits. Clopper and Pearson do the
 * same for one proportion.
 */
export function drawnInterval(stats: Classification, metric: DrawnMetric, level: number): Interval {
  const { metricOf, classes, samplesPerWeight } = metric;
  const cells = cellsOf(stats);
  const affordable = Math.round(CELLS_IN_ALL_DRAWS / (cells.length + 2 * stats.classes));
  const draws = Math.max(FEWEST_DRAWS, Math.min(MOST_DRAWS, affordable));
  const prior = 1 / Math.sqrt(classes.length);
  const gamma = gammaSampler(seededRandom(0));
  const [empty, drawn, shaded] = [0, 1, 2].map(() => new Tally(stats.classes));
  const [plain, worse, better] = [0, 1, 2].map(() => new Float64Array(draws));
  const extras = new Float64Array(classes.length);

  for (let draw = 0; draw < draws; draw++) {
    drawn.set(empty);
    for (const cell of cells) drawn.add(cell[0], cell[1], gamma(cell[2] * samplesPerWeight));
    plain[draw] = metricOf(drawn);
    for (let place = 0; place < extras.length; place++) extras[place] = gamma(prior);

    shaded.set(drawn);
    classes.forEach((index, place) => shaded.add(index, index, extras[place]));
    better[draw] = metricOf(shaded);

    shaded.set(drawn);
    classes.forEach((index, place) => {
      shaded.add(index, NO_CLASS, extras[place] / 2);
      shaded.add(NO_CLASS, index, extras[place] / 2);
    });
    worse[draw] = metricOf(shaded);
  }

  // The draws are off from the value as the value is off from the truth, as F1 is too low for a small class.
  const bias = sumOf(plain) / draws - metricOf(outcomesOf(stats));
  return [
    endOf(worse.sort(), level) - bias - Math.max(0, bias),
    endOf(better.sort().reverse(), level) - bias - Math.min(0, bias),
  ];
}

/** The end of an interval on the side at which the draws start. Past the last few it is stretched as a normal's is. */
function endOf(sorted: Float64Array, level: number): number {
  const reached = Math.min(level, 1 - 10 / sorted.length);
  const end = sorted[Math.floor(((1 - reached) / 2) * (sorted.length - 1))];
  if (reached === level) return end;
  const middle = sorted[sorted.length >> 1];
  return middle + ((end - middle) * criticalT(level, Infinity)) / criticalT(reached, Infinity);
}
