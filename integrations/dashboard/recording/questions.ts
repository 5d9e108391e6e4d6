// Updates carry an overview. For anything finer a view asks, and the size of each answer is bounded.
import type { Choice, Picture, PointsPart, SeriesRange, Span } from '../../../src/charting/index.js';

export const MOST_RANGES = 64;
export const MOST_BUCKETS_A_RANGE = 2048;
export const MOST_POINTS_AN_ANSWER = 65_536;

interface Questions {
  /** Some series, each in a span of its own and in about `most` buckets. */
  ranges: [{ readonly spans: readonly (readonly [id: number, span: Span])[]; readonly most: number }, SeriesRange[]];
  /** The points of one series in a span, after the first `skip`. */
  points: [{ readonly id: number; readonly span: Span; readonly skip: number }, PointsPart];
  picture: [{ readonly id: number; readonly choice: Choice }, Picture];
}

export type QuestionType = keyof Questions;
export type Question<Type extends QuestionType = QuestionType> = {
  [Each in QuestionType]: { readonly type: Each } & Questions[Each][0];
}[Type];
export type Answer<Type extends QuestionType = QuestionType> = Questions[Type][1];

/** It rejects if the recording is out of reach. */
export type Ask = <Type extends QuestionType>(
  question: Question<Type> & { readonly type: Type },
) => Promise<Answer<Type>>;
