// A loop prints the same few lines again and again with other numbers. What each number means is worked out once, from
// the line's shape: its text with a `#` in place of each number.
import { isMetricName } from '../../metric-names.js';
import { isSentence, labelOf, metricIn, positionIn, type Label, type Position } from './labels.js';

/** A number of a line, by its index, and the one after it in `3/10`. */
export interface Slot {
  readonly at: number;
  readonly totalAt: number | undefined;
  /** As for `step:12K`. */
  readonly scale?: number;
}

export interface Pair extends Slot {
  readonly name: string;
  readonly unit: string;
}

/** What the numbers of a line are. */
export interface LineShape {
  epoch?: Slot;
  count?: Slot;
  readonly pairs: Pair[];
  /** Whether one of the pairs is named as a loss, an error or a score. */
  namesMetric: boolean;
  /** Whether the position stands in a sentence, as in "Saved at step 5". */
  isRemark: boolean;
  /** Whether the line shows how far a loop has come, so that only its last state counts. */
  isBar: boolean;
  progress?: Slot;
}

/** What a unit is worth beside the others of its kind. */
// prettier-ignore
export const UNITS: Readonly<Record<string, number | undefined>> = {
  '': 1, '%': 1, dB: 1,
  ns: 1e-9, us: 1e-6, µs: 1e-6, ms: 1e-3, s: 1, sec: 1, secs: 1, seconds: 1, min: 60, mins: 60, minutes: 60, h: 3600,
  k: 1e3, K: 1e3, M: 1e6, G: 1e9, B: 1e9, KB: 1e3, MB: 1e6, GB: 1e9, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30,
};

/** Those of tqdm, with and without a total, of Keras, and of Rich. */
const BAR = /#%\||#it \[|[█━]|\[[=>.]{5,}\]|^ *#\/# - #m?s/;
/** As a model or its arguments are printed: `Linear(in_features=4, …)`. */
const CALL = /\b[A-Z]\w{0,60}\(\w+=/;
/** A line of a configuration that is printed as indented JSON. */
const SETTING = /^\s+"/;
const OF_TOTAL = /^( ?\/ *| of )$/;
const SPLIT = /(?<![\w/.-])(train(?:ing)?|val|valid(?:ation|ating)?|eval(?:uation|uating)?|test(?:ing)?)(?![\w/.-])/gi;
const NAMES_SPLIT = /(?<![a-z])(train(?:ing)?|val(?:id|idation)?|eval|test)(?![a-z])/i;
/** The start of "Loss after epoch 3: 0.5". */
const BEFORE_POSITION = /(?: \([^()]*\))? (?:at|after|in|for) \w+ $/;
/** The counter of a line such as `[10/500]`, or XGBoost's `[10]` and CatBoost's `10:` before a tab. */
const UNNAMED_RANK = 1000;

/** `stepName` is the name that the caller has given for the step. */
export function readShape(shape: string, stepName: string | undefined): LineShape {
  const call = shape.search(CALL);
  const gaps = (SETTING.test(shape) ? '' : call < 0 ? shape : shape.slice(0, call)).split('#');
  const reader = new ShapeReader(gaps, BAR.test(shape), stepName);
  for (let at = 0; at < gaps.length - 1; at++) {
    const totalAt = at + 2 < gaps.length && OF_TOTAL.test(gaps[at + 1]) ? at + 1 : undefined;
    reader.add({ at, totalAt });
    at = totalAt ?? at;
  }
  return reader.shape;
}

/** The unit at the start of the text after a number, and the rest. The unit is `undefined` as in `3rd` or `7a3f`. */
function splitUnit(after: string): { unit: string | undefined; rest: string } {
  const [joined] = /^[\p{L}%/]*\|?/u.exec(after)!;
  const [apart = ''] = /^ [\p{L}%/]+(?![\w/]|\s*[:=]| +$)/u.exec(after) ?? [];
  const isUnit = (word: string): boolean => Object.hasOwn(UNITS, word) || /^\p{L}+\/(s|sec|it|step)$/u.test(word);
  // A bar stands after its percentage, and `|` after anything else only parts the pairs.
  const word = joined === '%|' ? joined : joined.replace('|', '');
  if (word !== '') return { unit: isUnit(word) ? word : undefined, rest: after.slice(word.length) };
  return isUnit(apart.trim()) ? { unit: apart.trim(), rest: after.slice(apart.length) } : { unit: '', rest: after };
}

/** Goes through the numbers of one shape, from left to right. */
class ShapeReader {
  readonly shape: LineShape;
  private readonly names = new Set<string>();
  private countRank = Infinity;
  /** The last word such as "val" or "Test" so far, unless "train" has followed it. */
  private split: string | undefined;
  /** Whether that word heads the line, and so holds for all its pairs. */
  private isHeading = false;
  private isAfterBest = false;
  private isAfterSentence = false;
  /** The label of the next number, where a position stands between them. */
  private carried: Label | undefined;

  constructor(
    private readonly gaps: readonly string[],
    isBar: boolean,
    private readonly stepName: string | undefined,
  ) {
    this.shape = { pairs: [], namesMetric: false, isRemark: false, isBar };
  }

  add(slot: Slot): void {
    const before = slot.at === 0 ? this.gaps[0] : splitUnit(this.gaps[slot.at]).rest;
    const { unit, rest: after } = splitUnit(this.gaps[(slot.totalAt ?? slot.at) + 1]);
    const label = this.carried ?? labelOf(before);
    this.carried = undefined;
    // timm names no epoch: "Train: 3 [50/400]".
    const isEpoch = label?.words.at(-1) === 'Train' && slot.totalAt === undefined && /^ \[ *$/.test(after);
    const position = isEpoch
      ? 'epoch'
      : label && /^[kKM]?$/.test(unit ?? '?')
        ? positionIn(label.words, this.stepName)
        : undefined;
    this.noteWords(before, position === undefined ? label : undefined);
    if (position !== undefined) {
      this.addPosition({ ...slot, scale: UNITS[unit!] }, position, label);
      const subject = before.replace(BEFORE_POSITION, ': ');
      if (subject !== before && /^( ?[:=]| is) +$/.test(after)) this.carried = labelOf(subject);
    } else if (/[[(] *$/.test(before) && slot.totalAt !== undefined && /^ *[\])(]/.test(after)) {
      if (this.stepName === undefined) this.addPosition(slot, UNNAMED_RANK);
    } else if (slot.at === 0 && /^\[?$/.test(before) && /^[\]:]\t/.test(after)) {
      if (this.stepName === undefined) this.addPosition(slot, UNNAMED_RANK);
    } else if (label && unit !== undefined && (!label.opensBracket || (label.hasSign && after.startsWith(']')))) {
      this.addPair(slot, label, unit, after);
    } else if (slot.totalAt !== undefined && this.shape.isBar) {
      this.shape.progress ??= slot;
    }
  }

  private noteWords(before: string, label: Label | undefined): void {
    this.isAfterBest ||= /\bbest\b/i.test(before);
    const word = before.match(SPLIT)?.at(-1);
    if (word === undefined) return;
    this.split = /^train/i.test(word) ? undefined : word;
    this.isHeading = this.shape.pairs.length === 0 && !label?.words.slice(0, -1).includes(word);
  }

  private addPosition(slot: Slot, position: Position, label?: Label): void {
    const { shape } = this;
    // "Best loss 0.3 at epoch 4" speaks of an earlier one.
    if (this.isAfterBest) return;
    if (label && !shape.epoch && !shape.count) shape.isRemark = isSentence(label.words.slice(0, -1));
    if (position === 'epoch') shape.epoch ??= slot;
    // The batches of a validation are no steps of the training.
    const countsBatches = this.split !== undefined && (label === undefined || slot.totalAt !== undefined);
    if (position === 'epoch') return;
    if (countsBatches) {
      shape.isBar = true;
      shape.progress = slot;
    }
    if (countsBatches || position >= this.countRank) return;
    shape.count = slot;
    this.countRank = position;
  }

  private addPair(slot: Slot, label: Label, unit: string, after: string): void {
    const { shape } = this;
    const isLast = (slot.totalAt ?? slot.at) + 2 === this.gaps.length;
    const next = isLast ? undefined : labelOf(after);
    const leadsToNext = next !== undefined && after.startsWith(` ${next.words[0]}`) && !isSentence(next.words);
    const isFollowed = /^ \p{L}/u.test(after) && !leadsToNext;
    const own = metricIn(label, isFollowed || this.isAfterSentence);
    this.isAfterSentence ||= own === undefined && !label.hasSign;
    // Only a score is a fraction, as in "Accuracy: 9870/10000".
    if (own === undefined || (slot.totalAt !== undefined && !isMetricName(own))) return;
    const name = [this.qualified(own), own, this.afterFormer(own)].find(
      (choice) => choice !== undefined && !this.names.has(choice),
    );
    if (name === undefined) return;
    this.names.add(name);
    // Over the batches of a validation, what counts is the mean so far: "Loss 0.9 (0.7)".
    const hasMean = shape.isBar && /^ *\( *$/.test(after) && !isLast && /^%?\)/.test(this.gaps[slot.at + 2]);
    shape.pairs.push({ ...slot, at: slot.at + Number(hasMean), name, unit });
    shape.namesMetric ||= isMetricName(own);
  }

  /** In "Test: loss 0.4 acc 0.8" and "val loss 0.4 acc 0.8", `acc` is not that of the training. */
  private qualified(name: string): string | undefined {
    const applies = this.split !== undefined && (this.isHeading || isMetricName(name)) && !NAMES_SPLIT.test(name);
    return applies ? `${this.split} ${name}` : undefined;
  }

  /** In "train_loss 0.5 acc 0.7 val_loss 0.4 acc 0.8", the second `acc` belongs with the pair before it. */
  private afterFormer(name: string): string | undefined {
    const word = NAMES_SPLIT.exec(this.shape.pairs.at(-1)?.name ?? '')?.[0];
    return word && `${word} ${name}`;
  }
}
