// Which classes a file of predictions is about, and in what order.
import { describe, listNames, typeError } from '../../core/checks/index.js';
import { foldName } from '../../formats/tables/index.js';
import { compareCategories, type Category } from '../../statistics/index.js';
import { findAlike } from '../alike.js';

export interface Classes {
  readonly names: readonly string[];
  /** Whether the metrics are those of the second class. */
  readonly isBinary: boolean;
}

/** Pairs whose second is the positive class by convention. */
const PAIRS = [
  ['0', '1'],
  ['-1', '1'],
  ['no', 'yes'],
  ['n', 'y'],
  ['neg', 'pos'],
  ['negative', 'positive'],
];

/** As in Python, true is 1 and false is 0; and 1.0 is 1. */
function keyOf(label: Category): string {
  const text = String(label);
  if (/^(true|false)$/i.test(text)) return text.length === 4 ? '1' : '0';
  return text.replace(/^(-?\d+)\.0+$/, '$1');
}

const classesNamed = (names: readonly string[], isBinary: boolean): Classes => ({ names, isBinary });

/** Gives the function that finds a label's place among `names`, or `undefined` for one that is no class. */
export function classFinder(names: readonly string[]): (label: Category) => number | undefined {
  const indexes = new Map(names.map((name, index) => [keyOf(name), index]));
  const known = new Map<Category, number | undefined>();
  return (label) => {
    if (!known.has(label)) known.set(label, indexes.get(keyOf(label)));
    return known.get(label);
  };
}

/** Each class once, in rising order. */
function namesOf(labels: readonly Category[]): string[] {
  const spellings = new Map([...labels].sort(compareCategories).map((label) => [keyOf(label), label]));
  return [...spellings.values()].sort(compareCategories).map(String);
}

function conventionalPair(names: readonly string[]): string[] | undefined {
  const wordOf = (name: string): string => foldName(keyOf(name));
  const pair = PAIRS.find((words) => names.every((name) => words.includes(wordOf(name))));
  if (!pair || new Set(names.map(wordOf)).size < names.length) return undefined;
  return pair.map((word) => names.find((name) => wordOf(name) === word) ?? word);
}

/** The classes that columns such as `p_cat` and `p_dog` are named for, if every target is among them. */
function namedByColumns(columns: readonly string[], targets: readonly string[]): string[] | undefined {
  const [first] = columns;
  const allShare = (part: (name: string) => string): boolean => columns.every((name) => part(name) === part(first));
  const spellings = new Map(targets.map((target) => [foldName(keyOf(target)), target]));
  for (let start = 0; start < first.length && allShare((name) => name.slice(0, start)); start++) {
    for (let cut = 0; cut < first.length && allShare((name) => name.slice(name.length - cut)); cut++) {
      const names = columns.map((name) => name.slice(start, name.length - cut));
      const spelled = names.map((name) => spellings.get(foldName(keyOf(name))) ?? name);
      if (targets.every((target) => spelled.includes(target))) return spelled;
    }
  }
  return undefined;
}

/** For predicted labels. `labels` are those of both columns. */
export function classesOfLabels(labels: readonly Category[], given: readonly string[] | undefined): Classes {
  if (given) return classesNamed(given, given.length === 2);
  const names = namesOf(labels);
  const alike = findAlike(names);
  if (alike) {
    throw typeError(
      `expected each class in one spelling, got ${listNames(alike)}; correct that, or if they differ list all with --classes`,
    );
  }
  const pair = conventionalPair(names);
  if (pair || names.length > 1) return classesNamed(pair ?? names, pair !== undefined);
  throw typeError(`expected at least 2 classes, got only ${listNames(names)}; name them all with --classes`);
}

/** For a score in each of `columns`, or that of the positive class in the only one. */
export function classesOfScores(
  columns: readonly string[],
  labels: readonly Category[],
  given: readonly string[] | undefined,
): Classes {
  const isBinary = columns.length === 1;
  const count = isBinary ? 2 : columns.length;
  if (given && given.length !== count) {
    throw typeError(`expected ${count} names in --classes for the scores ${listNames(columns)}, got ${given.length}`);
  }
  const targets = namesOf(labels);
  const names = given ?? (isBinary ? conventionalPair(targets) : namedByColumns(columns, targets));
  if (names) return classesNamed(names, isBinary);
  // A number that is no index gets an error that names its row.
  if (labels.every((label) => typeof label !== 'string'))
    return classesNamed([...Array(count).keys()].map(String), isBinary);
  const order = isBinary
    ? `with the class whose score is ${describe(columns[0])} second`
    : 'in the order of the scores';
  throw typeError(`expected --classes for the targets ${listNames(targets)}, got none; list them ${order}`);
}
