// The names of features: the option, and how named parts are matched.
import {
  describe,
  getField,
  isListOfText,
  isObject,
  listNames,
  shapeError,
  typeError,
  type Rule,
} from '../checks/index.js';
import { shapeText, sizeOf } from '../tensor/index.js';
import type { Layout } from './statistic.js';

/** A name for each feature, row-major and all different. For records, a list for each key that has names. */
export type FeatureNamesOption = readonly string[] | { readonly [key: string]: readonly string[] | undefined };

/** The option that names features. */
export interface NamingOptions {
  /** A name for each feature, row-major and all different; for records, a list by key. Named parts merge by name. */
  readonly featureNames?: FeatureNamesOption;
}

export function firstRepeated(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name).size);
}

const listsIn = (option: unknown): unknown[] =>
  isObject(option) ? Object.values(option).filter((list) => list !== undefined) : [option];

export const someFeatureNames: Rule = {
  expected: 'a list of different names, or a record of such lists by key',
  hasType: (option) => listsIn(option).every(isListOfText),
  inRange: (option: unknown) => (listsIn(option) as string[][]).every((list) => firstRepeated(list) === undefined),
  hint(option) {
    const repeated = listsIn(option).filter(isListOfText).map(firstRepeated);
    const name = repeated.find((one) => one !== undefined);
    return name === undefined ? undefined : `${describe(name)} comes twice, so rename one`;
  },
};

/** A copy that snapshots can share, whatever the caller does with the option later. */
export function freezeNames(option: FeatureNamesOption): FeatureNamesOption {
  if (Array.isArray(option)) return Object.freeze([...(option as string[])]);
  const entries = Object.entries(option as Record<string, string[] | undefined>);
  return Object.fromEntries(entries.map(([key, list]) => [key, list && Object.freeze([...list])]));
}

/** The names for one key of a record, or for an input that is no record. */
export function namesOf(
  option: FeatureNamesOption | undefined,
  key: string | undefined,
): readonly string[] | undefined {
  if (option === undefined) return undefined;
  if (isObject(option)) {
    if (key !== undefined) return getField(option as Record<string, readonly string[] | undefined>, key);
    throw typeError('expected a record, as featureNames is given by key, got a single value; give one list of names');
  }
  if (key === undefined) return option as readonly string[];
  throw typeError(
    `expected featureNames by key for a record, got one list; give featureNames: {${JSON.stringify(key)}: […]}`,
  );
}

export function withNames(layout: Layout, featureNames: readonly string[] | undefined): Layout {
  if (featureNames === undefined) return layout;
  const { shape, featureAxis } = layout;
  if (featureNames.length === sizeOf(shape)) return { shape, featureAxis, featureNames };
  const features = shape.length === 0 ? 'a number' : `features of shape ${shapeText(shape)}`;
  throw shapeError(
    `expected ${sizeOf(shape)} featureNames for ${features}, got ${featureNames.length}; ` +
      'give a name for each feature, or set featureAxis to the axis that they name',
  );
}

/** How messages name one feature. */
export const featureLabel = (feature: number, names: readonly string[] | undefined): string =>
  `feature ${names?.[feature] === undefined ? feature : JSON.stringify(names[feature])}`;

type Named = Pick<Layout, 'featureNames'>;

/** For each feature of `expected`, its place in `found`; `undefined` where the two go by position. */
export function orderByName(expected: Named, found: Named): number[] | undefined {
  const [wanted, given] = [expected.featureNames, found.featureNames];
  if (wanted === undefined || given === undefined || wanted === given) return undefined;
  const isSame = wanted.length === given.length && wanted.every((name, place) => name === given[place]);
  if (isSame) return undefined;

  const places = new Map(given.map((name, place) => [name, place]));
  const missing = wanted.filter((name) => !places.has(name));
  if (missing.length === 0 && wanted.length === given.length) return wanted.map((name) => places.get(name)!);
  const known = new Set(wanted);
  const extra = given.filter((name) => !known.has(name));
  const differences = [
    ...(missing.length > 0 ? [`without ${listNames(missing)}`] : []),
    ...(extra.length > 0 ? [`with ${listNames(extra)}`] : []),
  ];
  throw shapeError(
    `expected the same feature names in every part, got one ${differences.join(' and ')}; ` +
      'gather all parts from the same features, under the same names',
  );
}

/** For `reorder`: a table of rows with `width` values for each feature, with feature `order[i]` in place `i`. */
export function reorderRows(table: Float64Array, order: readonly number[], width = 1): Float64Array {
  const reordered = new Float64Array(table.length);
  for (let start = 0; start < table.length; start += order.length * width) {
    order.forEach((from, to) => {
      for (let at = 0; at < width; at++) reordered[start + to * width + at] = table[start + from * width + at];
    });
  }
  return reordered;
}
