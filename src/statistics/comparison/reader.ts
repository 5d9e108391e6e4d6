import { describe, rangeError, shapeError, typeError } from '../../core/checks/index.js';
import { NUMBERS, readSampleList, takeSamples, type Reader, type SampleList } from '../../core/engine/index.js';
import { isTensor, readTensor, shapeText, toFloat64 } from '../../core/tensor/index.js';
import type { ScorePair } from './selection.js';

/** An item's a and b, or `undefined` if it is left out. */
export type Item = readonly [a: number, b: number] | undefined;

type Score = number | undefined;

function readScore(name: string, score: unknown): Score {
  if (typeof score === 'number' || score === undefined) return score;
  if (typeof score === 'boolean') return Number(score);
  if (score === null) return undefined;
  throw typeError(
    `expected ${name} to give a number, a boolean or a flat list of those, got ${describe(score)}; ` +
      `pick one score, as with ${name}: (item) => Number(item.score)`,
  );
}

function readScores(name: string, scores: unknown): Score | ArrayLike<Score> {
  if (typeof scores !== 'object') return readScore(name, scores);
  if (Array.isArray(scores)) return Array.from(scores, (score) => readScore(name, score));
  if (!isTensor(scores)) return readScore(name, scores);
  const view = readTensor(scores);
  if (view.shape.length === 0) return toFloat64(view)[0];
  if (view.shape.slice(1).every((length) => length === 1)) return toFloat64(view);
  throw shapeError(`expected ${name} to give one score for each item, got shape ${shapeText(view.shape)}`);
}

function itemOf(a: Score, b: Score, nonFinite: string): Item {
  if (a === undefined || b === undefined) return undefined;
  if (nonFinite === 'propagate' || (Number.isFinite(a) && Number.isFinite(b))) return [a, b];
  if (nonFinite === 'skip') return undefined;
  throw rangeError(`expected finite scores, got a = ${a} and b = ${b}; to leave such items out, use nonFinite: 'skip'`);
}

/** Where one side is absent, each item of the other's list lacks a score. */
function listsOf(a: Score | ArrayLike<Score>, b: Score | ArrayLike<Score>): [ArrayLike<Score>, ArrayLike<Score>] {
  const { length } = (typeof a === 'object' ? a : b) as ArrayLike<Score>;
  const [first = { length }, second = { length }] = [a, b];
  if (typeof first === 'object' && typeof second === 'object' && first.length === second.length) return [first, second];
  const [ofA, ofB] = [first, second].map((side) =>
    typeof side === 'object' ? `a list of ${side.length}` : 'one score',
  );
  throw shapeError(`expected a and b to score the same items, got ${ofA} and ${ofB}; give null for a missing score`);
}

export const itemReader: Reader<SampleList<Item>> = {
  read(pair, weight, mask, { nonFinite }) {
    const a = readScores('a', (pair as ScorePair).a);
    const b = readScores('b', (pair as ScorePair).b);
    if (typeof a !== 'object' && typeof b !== 'object') {
      const batch = readSampleList([itemOf(a, b, nonFinite)], weight, mask);
      return { layout: NUMBERS, batch, samples: 1, rows: undefined };
    }
    const [first, second] = listsOf(a, b);
    const items = Array.from(first, (score, row) => itemOf(score, second[row], nonFinite));
    return { layout: NUMBERS, batch: readSampleList(items, weight, mask), samples: items.length, rows: items.length };
  },
  takeRows: takeSamples,
};
