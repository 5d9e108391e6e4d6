// Checks targets and predictions against the task, and turns the targets into class indexes.
import { describe, listNames, rangeError, typeError } from '../../core/checks/index.js';
import type { NonFinite } from '../../core/engine/index.js';
import { isSurelyFinite } from '../../core/kernels/index.js';
import { gather, shapeText, sizeOf, toFloat64 } from '../../core/tensor/index.js';
import type { Arranged } from './arrange.js';
import type { Task } from './types.js';

/** In place of a target that is ignored or masked. */
export const LEFT_OUT = -1;
/** In place of a NaN target under `nonFinite: 'skip'`. */
export const MISSING = -2;

/** Replaces the names of classes, in lists of any depth, by their indexes. */
export function replaceNames(labels: unknown, indexes: ReadonlyMap<string, number> | undefined): unknown {
  if (Array.isArray(labels)) {
    return labels.every((label) => typeof label === 'number')
      ? labels
      : labels.map((one) => replaceNames(one, indexes));
  }
  if (typeof labels !== 'string') return labels;
  if (indexes === undefined) {
    throw typeError(`expected numbers, got ${describe(labels)}; to use names, list them in classes`);
  }
  const index = indexes.get(labels);
  if (index !== undefined) return index;
  throw rangeError(
    `expected one of the classes ${listNames([...indexes.keys()])}, got ${describe(labels)}; add it to classes`,
  );
}

function sampleText(sample: number, shape: readonly number[]): string {
  if (shape.length <= 1) return `sample ${sample}`;
  const indexes = shape.map((length, axis) => Math.floor(sample / sizeOf(shape.slice(axis + 1))) % length);
  return `sample ${shapeText(indexes)}`;
}

const isBelow = (value: number, end: number): boolean => Number.isInteger(value) && value >= 0 && value < end;

/** How many values a target, or a predicted label, may have. */
const choicesOf = ({ task, classes }: Task): number => (task === 'multilabel' ? 2 : classes);

/** A class index for each sample, or 0 or 1 for each of its labels. */
export function readTargets(
  { targets, sampleShape, isOneHot }: Arranged,
  weights: Float64Array | undefined,
  task: Task,
  nonFinite: NonFinite,
): Int32Array {
  const given = toFloat64(targets);
  const perSample = task.task === 'multilabel' ? task.classes : 1;
  const choices = choicesOf(task);
  const indexes = new Int32Array(sizeOf(sampleShape) * perSample).fill(LEFT_OUT);
  for (let place = 0; place < indexes.length; place++) {
    const sample = perSample === 1 ? place : Math.floor(place / perSample);
    if (weights !== undefined && weights[sample] === 0) continue;
    const target = isOneHot ? hotIndex(given, sample, choices, sampleShape) : given[place];
    if (target === task.ignore) continue;
    if (isBelow(target, choices)) indexes[place] = target;
    else if (nonFinite === 'skip' && !Number.isFinite(target)) indexes[place] = MISSING;
    else throw noClass(target, choices, sampleText(sample, sampleShape));
  }
  return indexes;
}

function hotIndex(rows: Float64Array, sample: number, classes: number, sampleShape: readonly number[]): number {
  const start = sample * classes;
  let hot = -1;
  let filled = 0;
  for (let index = 0; index < classes; index++) {
    if (rows[start + index] === 0) continue;
    hot = index;
    filled += 1;
  }
  if (filled === 1 && rows[start + hot] === 1) return hot;
  const row = Array.from(rows.subarray(start, start + classes));
  if (row.some(Number.isNaN)) return NaN;
  throw rangeError(
    `expected a one-hot target, got ${describe(row)} for ${sampleText(sample, sampleShape)}; ` +
      "give the argMax of soft targets, mask padding, or for several classes at once set task: 'multilabel'",
  );
}

function noClass(target: number, choices: number, sample: string): Error {
  let advice = `to leave such targets out, set ignore: ${target}`;
  if (!Number.isFinite(target)) advice = "to leave it out, set nonFinite: 'skip'";
  else if (!Number.isInteger(target))
    advice = 'round soft targets, or check that predictions and targets are not swapped';
  else if (target === choices) advice = `subtract 1 from labels that count from 1, or ${advice}`;
  return rangeError(`expected a target from 0 to ${choices - 1}, got ${target} for ${sample}; ${advice}`);
}

/** −∞ is how a model rules out one of several classes, so it is an ordinary logit there. */
export const isUsable = (prediction: number, { from, task }: Task): boolean =>
  Number.isFinite(prediction) || (prediction === -Infinity && from === 'logits' && task === 'multiclass');

/** Throws for the first prediction that counts and is not what `from` says. */
export function checkPredictions(arranged: Arranged, targets: Int32Array, task: Task, nonFinite: NonFinite): void {
  const { predictions, sampleShape } = arranged;
  const { from } = task;
  if (from === 'logits' && (nonFinite !== 'error' || isSurelyFinite(predictions))) return;
  const size = sizeOf(predictions.shape);
  const choices = choicesOf(task);
  const chunk = new Float64Array(Math.min(size, 4096));
  for (let start = 0; start < size; start += chunk.length) {
    const count = Math.min(chunk.length, size - start);
    gather(predictions, start, count, chunk);
    for (let index = 0; index < count; index++) {
      const value = chunk[index];
      if (from === 'probabilities' && value >= 0 && value <= 1) continue;
      if (from === 'labels' ? isBelow(value, choices) : from === 'logits' && isUsable(value, task)) continue;
      const isLeftToAdd = nonFinite === 'skip' ? !Number.isFinite(value) : nonFinite !== 'error' && Number.isNaN(value);
      if (isLeftToAdd || targets[Math.floor((start + index) / (size / targets.length))] < 0) continue;
      const sample = Math.floor((start + index) / (size / sizeOf(sampleShape)));
      throw badPrediction(value, task, sampleText(sample, sampleShape));
    }
  }
}

function badPrediction(value: number, task: Task, sample: string): Error {
  const got = `got ${value} for ${sample}`;
  if (task.from === 'logits' || Number.isNaN(value)) {
    return rangeError(`expected finite predictions, ${got}; to leave it out, set nonFinite: 'skip'`);
  }
  if (task.from === 'probabilities') {
    return rangeError(
      `expected probabilities in [0, 1], ${got}; for scores before a softmax or sigmoid, set from: 'logits'`,
    );
  }
  const advice = Number.isInteger(value)
    ? 'count labels from 0, and give every class in classes'
    : "for scores, set from to 'probabilities' or 'logits'";
  return rangeError(`expected a predicted label from 0 to ${choicesOf(task) - 1}, ${got}; ${advice}`);
}
