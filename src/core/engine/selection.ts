// Picking a value from each input. A misspelt name must fail, and not look like a stream with nothing in it.
import { describe, getField, isObject, listNames, typeError, type Rule } from '../checks/index.js';
import { isRecord } from '../tensor/index.js';
import { aValue, isPassedOver } from './records.js';

/** A function, or the name of a log entry's metric or of a record's field. */
export type Select = string | ((input: never) => unknown);

/** What a function selects from an input that has what it looks for, but no samples. */
export const NO_SAMPLES = {};

export const aSelect: Rule = {
  expected: 'a name or a function',
  hasType: (value) => typeof value === 'string' || typeof value === 'function',
  inRange: (value: Select) => value !== '',
};

const MOST_NAMES = 200;

/** The same for names that differ in case or separators, or as `acc` and `accuracy` do. */
export const essenceOf = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[\s_/.:-]/g, '')
    .replace('accuracy', 'acc');

function readName(input: unknown, name: string, option: string): unknown {
  if (!isRecord(input)) {
    const advice = option === 'select' ? 'leave select out' : `give ${option} as a function`;
    throw typeError(`expected a log entry or a record with ${describe(name)}, got ${describe(input)}; ${advice}`);
  }
  const { metrics } = input;
  return (isObject(metrics) ? getField(metrics, name) : undefined) ?? getField(input, name);
}

/** What picks the values of one subscription. */
export type Selector = Pick<Selection, 'from' | 'check'>;

/** One callback or name of one subscription. `option` is what messages call it. */
export class Selection {
  private inputs = 0;
  /** The names that the inputs had, for as long as none of them has given anything. */
  private seen: Set<string> | undefined = new Set();

  constructor(
    private readonly option: string,
    private readonly select: Select,
    private readonly values = aValue,
  ) {}

  from(input: unknown): unknown {
    const { select } = this;
    const value = typeof select === 'string' ? readName(input, select, this.option) : select(input as never);
    if (this.seen !== undefined) this.note(input, value);
    return value;
  }

  /** Throws if there were inputs, and none gave anything. */
  check(): void {
    const { option, select, seen, inputs } = this;
    if (seen === undefined || inputs === 0) return;
    const wanted = typeof select === 'string' ? `an input with ${describe(select)}` : `${option} to give a value`;
    const advice = seen.size > 0 ? `the inputs have ${listNames([...seen])}` : 'check what it reads';
    throw typeError(
      `expected ${wanted}, got none in ${inputs === 1 ? 'the one input' : `${inputs} inputs`}; ${advice}`,
    );
  }

  private note(input: unknown, value: unknown): void {
    const isAbsent = (one: unknown): boolean => isPassedOver(one, this.values);
    const fields = isRecord(value) ? Object.values(value) : [];
    if (!isAbsent(value) && (fields.length === 0 || !fields.every(isAbsent))) {
      this.seen = undefined;
      return;
    }
    this.inputs += 1;
    if (!isRecord(input)) return;
    const { select, option } = this;
    const readsMetrics = isObject(input.metrics) && option !== 'resetOn';
    for (const name of Object.keys(readsMetrics ? (input.metrics as object) : input)) {
      if (this.seen!.has(name) || name === select) continue;
      if (this.seen!.size < MOST_NAMES) this.seen!.add(name);
      if (typeof select === 'string' && essenceOf(name) === essenceOf(select)) {
        throw typeError(
          `expected ${describe(select)}, got an input with ${describe(name)}; use ${option}: ${describe(name)}`,
        );
      }
    }
  }
}
