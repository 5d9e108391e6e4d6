import { describe, formatError } from '../../core/checks/index.js';
import { foldName, positionOf, POSITIONS, STEP_ALIASES, theOption } from '../../formats/tables/index.js';
import { mayTellRuns } from '../run-columns.js';
import type { LogOptions } from './options.js';

/** Ranks among `POSITIONS`. */
export const [STEP, ITERATION, ITER, EPOCH] = ['step', 'iteration', 'iter', 'epoch'].map(positionOf);

// A number among words or signs, as in "ca. 0.5" or "(0.5)", and not a name such as "a3f2".
const HOLDS_NUMBER = /(^|\s)[^\w\s]{0,3}\d[\d.,]{0,40}(e[+-]?\d+)?[^\w\s]{0,3}[a-z]{0,3}($|\s)/i;
// As accountants write them. A whole column of these would otherwise pass for text.
const NEGATIVE_NUMBER = /^(\(\d+[.,]\d+\)|\d+[.,]\d+-)$/;
const MARKED_NUMBER = /^[^\w\s]{0,3}\d+([.,]\d+)?[^\w\s]{0,3}$/;

export const PHASE = /^(mode|phase|split|stage|subset|set|partition)$/i;

/** What a column's name makes it. In a log in long form, one column names the metric and another has its value. */
const PARTS = [
  ['phase', PHASE],
  ['name', /^(name|metric|metric[ _]?name|key|tag|variable|series|measure)$/i],
  ['value', /^(value|metric[ _]?value)$/i],
] as const;

/** A column or a key of a log, and what has been seen in it. */
export class Field {
  /** Its rank among `POSITIONS`, or -1. */
  readonly position: number;
  readonly part: (typeof PARTS)[number][0] | undefined;
  /** Whether its numbers are metrics that the caller wants. */
  readonly isMetric: boolean;
  /** Whether it is read only to tell runs apart. */
  readonly isLabel: boolean;
  /** False where its cells need not be looked at. */
  readonly isRead: boolean;
  hasNumbers = false;
  private hasWarned = false;
  /** Text that may be a number in a form that we do not read. */
  private doubt: { readonly text: string; readonly line: number } | undefined;

  /** `isWanted` is false for a name that the caller has left out of `columns`. */
  constructor(
    readonly name: string,
    readonly isWanted: boolean,
    private readonly options: LogOptions,
  ) {
    this.position = rankOf(name, options.step);
    const isAlias = this.position >= 0 && STEP_ALIASES.includes(POSITIONS[this.position]);
    this.isMetric = isWanted && (this.position < 0 || isAlias);
    const part = PARTS.find(([, names]) => names.test(name))?.[0];
    // Whoever asks for the column of values by its name gets it as it is.
    this.part = part === 'value' && options.columns && isWanted ? undefined : part;
    this.isLabel = !isWanted && mayTellRuns(name);
    this.isRead = this.isMetric || this.isLabel || this.position >= 0 || this.part !== undefined;
  }

  noteNumber(): void {
    if (this.doubt) throw this.unreadable(`${describe(this.doubt.text)} on line ${this.doubt.line}`);
    this.hasNumbers = true;
  }

  /** Text is no metric, but it must not hide one. */
  noteText(text: string, line: number): void {
    if (!this.doubt && HOLDS_NUMBER.test(text)) this.doubt = { text, line };
    if ((this.hasNumbers && this.doubt) || NEGATIVE_NUMBER.test(text)) throw this.unreadable(describe(text));
    if (this.hasWarned || !(this.hasNumbers || MARKED_NUMBER.test(text))) return;
    this.hasWarned = true;
    this.options.onWarning?.(`line ${line}: text in ${describe(this.name)}, such as ${describe(text)}, is left out`);
  }

  private unreadable(got: string): Error {
    return formatError(
      `expected plain numbers for ${describe(this.name)}, got ${got}; ` +
        `correct it, or leave the column out with ${theOption('columns')}`,
    );
  }
}

/** Where the caller names the step, only the epoch keeps its meaning. */
function rankOf(name: string, step: string | undefined): number {
  const rank = positionOf(name);
  if (step === undefined) return rank;
  if (foldName(name) === foldName(step)) return rank === EPOCH ? EPOCH : STEP;
  return rank === EPOCH ? EPOCH : -1;
}
