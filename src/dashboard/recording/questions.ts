// Updates carry an overview. For anything finer a view asks, and the size of each answer is bounded.
import type { Choice, Picture } from '../statistics/panels.js';
import type { PointsPart, SeriesRange, Span } from '../series/index.js';

/** The series in one question, which has to fit in a URL. */
export const MOST_RANGES = 64;
/** More than a chart has pixels. */
export const MOST_BUCKETS_A_RANGE = 2048;
/** A longer span is asked for in parts, so that no answer holds up a training. */
export const MOST_POINTS_AN_ANSWER = 65_536;

interface Questions {
  /** Some series, each in a span of its own and in about `most` buckets. */
  ranges: [{ readonly spans: readonly (readonly [id: number, span: Span])[]; readonly most: number }, SeriesRange[]];
  /** The points of one series in a span, after the first `skip`. */
  points: [{ readonly id: number; readonly span: Span; readonly skip: number }, PointsPart];
  picture: [{ readonly id: number; readonly choice: Choice }, Picture];
}

/** What a view can ask for. */
type QuestionType = keyof Questions;
/** A request of a view, as it is sent. */
export type Question<Type extends QuestionType = QuestionType> = {
  [Each in QuestionType]: { readonly type: Each } & Questions[Each][0];
}[Type];
/** What a question of that type gets back. */
export type Answer<Type extends QuestionType = QuestionType> = Questions[Type][1];

/** It rejects if the recording is out of reach. */
export type Ask = <Type extends QuestionType>(
  question: Question<Type> & { readonly type: Type },
) => Promise<Answer<Type>>;
