// What the words before a number say of it.
import { foldName, positionOf } from '../../../formats/tables/index.js';
import { isMetricName } from '../../metric-names.js';

/** The words that stand just before a number. */
export interface Label {
  readonly words: readonly string[];
  /** Whether a `:` or a `=` follows them. */
  readonly hasSign: boolean;
  readonly opensBracket: boolean;
}

/** `'epoch'`, or the rank of a counter of steps: the lowest is the best. */
export type Position = 'epoch' | number;

const LONGEST_LABEL = 160;
/** As in `val_loss`, `Acc@1`, `mAP@0.5:0.95` and `mAP50(B)`. */
const WORD = String.raw`[\p{L}_][\p{L}\p{N}_/@.+-]*(?::0?\.95)?(?:\([\w/%]+\))?`;
/** Megatron puts a unit after a name: `elapsed time per iteration (ms): 250`. */
const LABEL = new RegExp(
  String.raw`(?<![\p{L}\p{N}_/@.+-])((?:${WORD} ){0,5}${WORD}(?: \([\w/%]+\))?)['"]?(\s*[:=]\s*|\s+|(?=[[(]))([[(]\s*)?$`,
  'u',
);

const oneOf = (words: string): RegExp => new RegExp(`^(${words.replaceAll(' ', '|')})$`, 'i');

/** A name starts after these: a level of logging, a source file, the end of a sentence, or "done with". */
const BEFORE_NAME = /^(INFO|DEBUG|WARN(ING)?|ERROR|__\w+__|.*\.(py)?|done|finished|completed?|and)$/;
/** No name of a metric has these words, and most sentences have one. */
const OF_SENTENCE = /* @__PURE__ */ oneOf(
  'an as the to from in into at by for with after before than over under up down out above below every since until ' +
    'is are was were be has have had will not no now new so if or it its we got took takes hit found using ' +
    'sav(ing|ed) load(ing|ed) restor(ing|ed) resum(ing|ed) wr(iting|ote) reach(ing|ed) stopp(ing|ed) ' +
    'improv(ing|ed) (de|in)creas(ing|ed) reduc(ing|ed) earlystopping',
);
/** These tell where or when a line was printed. */
const NO_METRIC = /^(v_num|ETA|[Pp]id|PID|((local|global)_)?[Rr]ank|[Ll]ine|cuda|[Dd]ate|[Tt]imestamp)$/;
const MONTH = /* @__PURE__ */ oneOf('jan feb mar apr may jun jul aug sep oct nov dec');
/** Before "step" or "epoch", these make it another one than the current. */
const NOT_CURRENT = /* @__PURE__ */ oneOf('per max total num warmup every last from until save log');
const EPOCH = /* @__PURE__ */ oneOf('epoch ep episode');
/** Counters that rank after those that tables have. */
const MINOR_COUNTERS = ['it', 'update', 'batch', 'minibatch'];
const MINOR_RANK = 100;

/** The label at the end of the text before a number, if there is one. */
export function labelOf(before: string): Label | undefined {
  const [, phrase, sign, bracket] = LABEL.exec(before.slice(-LONGEST_LABEL)) ?? [];
  if (phrase === undefined) return undefined;
  let words = phrase.split(' ');
  while (words.some((word) => BEFORE_NAME.test(word))) words = words.slice(1);
  if (words[0] === 'with') words = words.slice(1);
  // In `validation metrics loss=0.5` the words before the name are a heading, unless they are a part of a metric's name.
  if (sign === '=' && words.length > 1 && !isSentence(words)) words = words.slice(isQualified(words) ? -2 : -1);
  return words.length > 0 ? { words, hasSign: /[:=]/.test(sign), opensBracket: bracket !== undefined } : undefined;
}

const isQualified = (words: readonly string[]): boolean =>
  /^(train|training|val|valid|validation|eval|test|best|avg|average|mean|total|learning|grad)$/i.test(words.at(-2)!);

export const isSentence = (words: readonly string[]): boolean => words.some((word) => OF_SENTENCE.test(word));

/** `stepName` is the name that the caller has given for the step, which then is the only counter. */
export function positionIn(words: readonly string[], stepName?: string): Position | undefined {
  const word = words.at(-1)!.replace(/\(.*/, '').toLowerCase();
  const isCurrent = !words.slice(0, -1).some((before) => NOT_CURRENT.test(before));
  if (isCurrent && EPOCH.test(word)) return 'epoch';
  if (stepName !== undefined) return foldName(words.join(' ')) === foldName(stepName) ? 0 : undefined;
  const rank = MINOR_COUNTERS.includes(word) ? MINOR_RANK + MINOR_COUNTERS.indexOf(word) : positionOf(word);
  return isCurrent && rank >= 0 ? rank : undefined;
}

/** The name of the metric that a label gives. `isAmongWords` says that a sentence comes before the number, or goes on after it. */
export function metricIn({ words, hasSign }: Label, isAmongWords: boolean): string | undefined {
  const name = words.join(' ');
  if (isSentence(words) || NO_METRIC.test(words.at(-1)!) || MONTH.test(words.at(-1)!)) return undefined;
  if (hasSign) return name;
  // With only a space before the number, more than a noun makes a sentence: "processed 500 batches".
  if (/^\p{L}+(ed|ing)$/u.test(words.at(-1)!) && !/^(speed|seed|elapsed)$/i.test(words.at(-1)!)) return undefined;
  return (isMetricName(name) ? words.length <= 4 : words.length <= 2 && !isAmongWords) ? name : undefined;
}
