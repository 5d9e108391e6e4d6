// Judges each sample of a batch.
import { Softmax } from '../../core/kernels/index.js';
import { gather, sizeOf } from '../../core/tensor/index.js';
import { scratch } from '../bins/index.js';
import { logOddsOf, probabilityOf } from './log-odds.js';
import type { LabelledBatch } from './reader.js';
import {
  Calibration,
  calibrationBinOf,
  hasMatrix,
  Outcome,
  topKStart,
  Total,
  type ClassificationSummary,
} from './summary.js';
import { isUsable, LEFT_OUT, MISSING } from './targets.js';
import { widthOf } from './task.js';

const TILE_VALUES = 8192;
/** The samples after which bins are brought back to their limit. */
const STRETCH = 1024;
const LEAST_PROBABILITY = 2 ** -52;

const tileFor = /* @__PURE__ */ scratch((length) => new Float64Array(length));

const lossOf = (probability: number): number =>
  -Math.log(Math.min(1 - LEAST_PROBABILITY, Math.max(LEAST_PROBABILITY, probability)));

export function addBatch(summary: ClassificationSummary, batch: LabelledBatch): void {
  const { totals, confusion, scores } = summary;
  const judge = new Judge(summary, batch.skipNonFinite);
  const samples = sizeOf(batch.predictions.shape) / judge.width;
  // Many classes reach their limit at the same sample, and would stall that input. But other weights round, so there
  // a delay would make the bits depend on when a run was stored.
  const mayDelay = summary.weightPerSample === undefined && batch.weights === undefined;
  if (!mayDelay) for (const bins of scores) bins.keepToLimit();
  for (let first = 0; first < samples; first += STRETCH) {
    const count = Math.min(STRETCH, samples - first);
    confusion.expect(count * judge.perSample);
    for (const bins of scores) bins.expect(count);
    judge.addSamples(batch, first, first + count);
    confusion.keepToLimit();
    for (const bins of scores) {
      if (mayDelay) bins.keepTailShort();
      else bins.keepToLimit();
    }
  }
  for (let place = 0; place < totals.length; place++) totals[place] += judge.totals[place];
}

/** A sample's predictions are the `width` values of `tile` from `start` on. */
class Judge {
  readonly width: number;
  /** The targets of a sample. */
  readonly perSample: number;
  /** The batch's own, so that a long run rounds once for each batch and not for each sample. */
  readonly totals: Float64Array;
  private readonly softmax: Softmax | undefined;
  private readonly thresholdLogit: number;

  constructor(
    private readonly summary: ClassificationSummary,
    private readonly skipNonFinite: boolean,
  ) {
    const { task } = summary;
    const isMulticlass = task.task === 'multiclass';
    this.width = isMulticlass && task.from === 'labels' ? 1 : widthOf(task);
    this.perSample = task.task === 'multilabel' ? this.width : 1;
    this.totals = new Float64Array(summary.totals.length);
    this.softmax = isMulticlass && task.from === 'logits' ? new Softmax(this.width) : undefined;
    this.thresholdLogit = logOddsOf(task.threshold);
  }

  addSamples({ predictions, targets, weights }: LabelledBatch, first: number, end: number): void {
    const { width, perSample } = this;
    const tile = tileFor(TILE_VALUES + width);
    for (let sample = first; sample < end;) {
      const rows = Math.min(Math.ceil(TILE_VALUES / width), end - sample);
      gather(predictions, sample * width, rows * width, tile);
      for (let row = 0; row < rows; row++, sample++) {
        const weight = weights === undefined ? 1 : weights.data[weights.offset + sample];
        this.addSample(tile, row * width, targets.data, targets.offset + sample * perSample, weight);
      }
    }
  }

  private addSample(
    tile: Float64Array,
    start: number,
    targets: ArrayLike<number>,
    targetAt: number,
    weight: number,
  ): void {
    const { task, from } = this.summary.task;
    if (task === 'multilabel') return this.addLabels(tile, start, targets, targetAt, weight);
    const target = targets[targetAt];
    if (target === LEFT_OUT) return;
    if (target === MISSING) return this.addUndecided(weight);

    if (this.softmax !== undefined) {
      if (!this.softmax.read(tile, start) || (this.skipNonFinite && this.softmax.isCertain)) {
        return this.addUndecided(weight);
      }
      this.addLogits(this.softmax, tile, start, target, weight);
    } else {
      for (let at = start; at < start + this.width; at++)
        if (!this.isJudged(tile[at])) return this.addUndecided(weight);
      if (from === 'labels') this.count(target, tile[start], weight);
      else if (task === 'binary') this.count(target, this.addBinaryScore(0, tile[start], target, weight), weight);
      else this.addProbabilities(tile, start, target, weight);
    }
    this.totals[Total.Weight] += weight;
    this.totals[Total.Decisions] += weight;
  }

  private isJudged(prediction: number): boolean {
    return this.skipNonFinite ? isUsable(prediction, this.summary.task) : !Number.isNaN(prediction);
  }

  private addUndecided(weight: number): void {
    if (this.skipNonFinite) {
      this.summary.skipped += 1;
    } else {
      this.totals[Total.Weight] += weight;
      this.totals[Total.NanWeight] += weight;
    }
  }

  private count(target: number, predicted: number, weight: number): void {
    const { task, confusion } = this.summary;
    if (hasMatrix(task)) return confusion.add(target * task.classes + predicted, weight);
    if (target === predicted) return confusion.add(target * Outcome.Length + Outcome.TruePositive, weight);
    confusion.add(target * Outcome.Length + Outcome.FalseNegative, weight);
    confusion.add(predicted * Outcome.Length + Outcome.FalsePositive, weight);
  }

  private addLabels(
    tile: Float64Array,
    start: number,
    targets: ArrayLike<number>,
    targetAt: number,
    weight: number,
  ): void {
    const { width, totals } = this;
    const { task, confusion } = this.summary;
    let decisions = 0;
    for (let label = 0; label < width; label++) {
      const target = targets[targetAt + label];
      if (target === LEFT_OUT) continue;
      if (target === MISSING || !this.isJudged(tile[start + label])) return this.addUndecided(weight);
      decisions += 1;
    }
    for (let label = 0; label < width; label++) {
      const target = targets[targetAt + label];
      if (target === LEFT_OUT) continue;
      const given = tile[start + label];
      const predicted = task.from === 'labels' ? given : this.addBinaryScore(label, given, target, weight);
      confusion.add(label * Outcome.Length + 2 * target + predicted, weight);
    }
    if (decisions > 0) totals[Total.Weight] += weight;
    totals[Total.Decisions] += decisions * weight;
  }

  /** Gives the decision: 1 or 0. */
  private addBinaryScore(curve: number, score: number, target: number, weight: number): number {
    const { task, scores } = this.summary;
    const isLogit = task.from === 'logits';
    const probability = isLogit ? probabilityOf(score) : score;
    if (isLogit) {
      const against = target === 1 ? -score : score;
      const loss = Math.max(against, 0) + Math.log1p(Math.exp(-Math.abs(against)));
      this.addLosses(loss, probabilityOf(against) ** 2, weight);
    } else {
      this.addLosses(lossOf(target === 1 ? score : 1 - score), (score - target) ** 2, weight);
    }
    this.calibrate(probability, target === 1, weight);
    if (task.curves) scores[curve].add(isLogit ? score : logOddsOf(score), weight, target);
    return score > (isLogit ? this.thresholdLogit : task.threshold) ? 1 : 0;
  }

  private addLogits(softmax: Softmax, tile: Float64Array, start: number, target: number, weight: number): void {
    const { scores } = this.summary;
    this.addChoice(softmax.top, softmax.topProbability, target, weight);
    this.addLosses(softmax.lossOf(target), this.halvedForTwo(softmax.squaredErrorOf(target)), weight);
    this.addRank(tile, start, target, weight);
    for (let index = 0; index < scores.length; index++) {
      scores[index].add(softmax.logOddsOf(index), weight, index === target ? 1 : 0);
    }
  }

  private addProbabilities(tile: Float64Array, start: number, target: number, weight: number): void {
    const { scores } = this.summary;
    let top = 0;
    let squaredError = 0;
    for (let index = 0; index < this.width; index++) {
      const probability = tile[start + index];
      if (probability > tile[start + top]) top = index;
      squaredError += (index === target ? 1 - probability : probability) ** 2;
    }
    this.addChoice(top, tile[start + top], target, weight);
    this.addLosses(lossOf(tile[start + target]), this.halvedForTwo(squaredError), weight);
    this.addRank(tile, start, target, weight);
    for (let index = 0; index < scores.length; index++) {
      scores[index].add(logOddsOf(tile[start + index]), weight, index === target ? 1 : 0);
    }
  }

  /** Two columns then give the Brier score of a binary task, as in scikit-learn. */
  private halvedForTwo(squaredError: number): number {
    return this.width === 2 ? squaredError / 2 : squaredError;
  }

  private addChoice(top: number, confidence: number, target: number, weight: number): void {
    this.count(target, top, weight);
    this.calibrate(confidence, top === target, weight);
  }

  private addLosses(logLoss: number, squaredError: number, weight: number): void {
    this.totals[Total.LogLoss] += weight * logLoss;
    this.totals[Total.Brier] += weight * squaredError;
  }

  private calibrate(confidence: number, isHit: boolean, weight: number): void {
    const { totals } = this;
    const bin =
      Total.Calibration + calibrationBinOf(confidence, this.summary.task.calibrationBins) * Calibration.Length;
    totals[bin + Calibration.Weight] += weight;
    totals[bin + Calibration.Confidence] += weight * confidence;
    if (isHit) totals[bin + Calibration.Hits] += weight;
  }

  private addRank(tile: Float64Array, start: number, target: number, weight: number): void {
    const { task } = this.summary;
    if (task.topK.length === 0) return;
    const own = tile[start + target];
    let ahead = 0;
    for (let index = 0; index < target; index++) ahead += +(tile[start + index] >= own);
    for (let index = target + 1; index < this.width; index++) ahead += +(tile[start + index] > own);
    task.topK.forEach((k, place) => (this.totals[topKStart(task) + place] += ahead < k ? weight : 0));
  }
}
