import { describe, rangeError, typeError } from './errors.js';
import { isObject } from './records.js';

/** What an argument or option must be. */
export interface Rule {
  /** Completes "expected window to be …". */
  readonly expected: string;
  /** Failing this is a `TypeError`. */
  readonly hasType: (value: unknown) => boolean;
  /** Failing this is a `RangeError`. It is asked only of a value of the right type. */
  readonly inRange?: (value: never) => boolean;
  /** What to do instead, where the value shows what was meant. */
  readonly hint?: (value: unknown) => string | undefined;
}

/** A rule for every option of a call, so that none can be left unchecked. */
export type Rules<Options> = { readonly [Name in keyof Options]-?: Rule };

/** Throws unless `value` keeps to `rule`. Wrap the call in `within` to name the function that was called. */
export function checkValue(name: string, value: unknown, rule: Rule): void {
  const hasType = rule.hasType(value);
  if (hasType && (rule.inRange?.(value as never) ?? true)) return;
  const hint = rule.hint?.(value);
  const message = `expected ${name} to be ${rule.expected}, got ${describe(value)}${hint ? `; ${hint}` : ''}`;
  throw hasType ? rangeError(message) : typeError(message);
}

/** Throws on an unknown option, a bad one, or a missing `required` one. An `undefined` option counts as absent. */
export function checkOptions(
  options: unknown,
  rules: Readonly<Record<string, Rule>>,
  required: readonly string[] = [],
): void {
  const given = options === undefined ? {} : options;
  if (!isObject(given) || 'subscribe' in given) {
    const advice = isObject(given) ? '; call an operator in a pipe, as in pipe(scanMoments())' : '';
    throw typeError(`expected an object of options, got ${describe(given)}${advice}`);
  }
  for (const name of Object.keys(given)) {
    if (!Object.hasOwn(rules, name)) {
      throw typeError(`unknown option ${describe(name)}; the options are ${Object.keys(rules).join(', ')}`);
    }
    if (given[name] !== undefined) checkValue(name, given[name], rules[name]);
  }
  for (const name of required) checkValue(name, given[name], rules[name]);
}

/** Throws if two options that exclude each other are both set. */
export function checkExclusive<Options extends object>(
  options: Options,
  first: keyof Options & string,
  second: keyof Options & string,
  reason: string,
): void {
  const isSet = (value: unknown): boolean => value !== undefined && value !== false;
  if (isSet(options[first]) && isSet(options[second])) {
    throw typeError(`expected ${first} or ${second}, got both; ${reason}`);
  }
}

export const isString = (value: unknown): value is string => typeof value === 'string';

export const isListOfText = (list: unknown): list is string[] =>
  Array.isArray(list) && Array.from(list).every(isString);

/** A number for which `inRange` holds. */
export function numberRule(expected: string, inRange: (value: number) => boolean): Rule {
  return { expected, hasType: (value) => typeof value === 'number', inRange };
}

/** One of a few strings. */
export function oneOf(...choices: readonly string[]): Rule {
  return {
    expected: `one of ${choices.map((choice) => `'${choice}'`).join(', ')}`,
    hasType: isString,
    inRange: (value: string) => choices.includes(value),
  };
}

export const aFunction: Rule = { expected: 'a function', hasType: (value) => typeof value === 'function' };

export const aBoolean: Rule = { expected: 'true or false', hasType: (value) => typeof value === 'boolean' };

export const aName: Rule = {
  expected: 'a string that is not empty',
  hasType: isString,
  inRange: (value: string) => value !== '',
};

export const aListOfNames: Rule = {
  expected: 'a list of at least one name',
  hasType: isListOfText,
  inRange: (value: readonly string[]) => value.length > 0,
};

export const aFiniteNumber: Rule = /* @__PURE__ */ numberRule('a finite number', Number.isFinite);

export const aPositiveInteger: Rule = /* @__PURE__ */ numberRule(
  'a positive integer',
  (value) => Number.isSafeInteger(value) && value > 0,
);

export const aPositiveNumber: Rule = /* @__PURE__ */ numberRule(
  'a finite number above 0',
  (value) => value > 0 && value < Infinity,
);

export const aNonNegativeNumber: Rule = /* @__PURE__ */ numberRule(
  'a finite number of at least 0',
  (value) => value >= 0 && value < Infinity,
);

/** For an option that is checked where it is read. */
export const anything: Rule = { expected: 'anything', hasType: () => true };
