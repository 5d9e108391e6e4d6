import { formatError, listNames, typeError } from '../../core/checks/index.js';
import { cannotCut } from '../../formats/tables/index.js';
import { isNoValue, type RowOptions, type RowTable, type RowTableOptions } from '../../formats/tables/rows/index.js';
import type { OpenPart } from '../../node/data/table-rows.js';
import { categoryNames, compareCategories, type Category } from '../../statistics/index.js';
import { inputName } from '../input.js';
import { settleTable, surveyTable } from '../table-survey.js';
import { readInPieces, type EachPiece, type ThreadOptions } from '../threads/read-in-pieces.js';
import { Total } from '../threads/total.js';
import { classesOfLabels, classesOfScores, type Classes } from './classes.js';
import { checkGroupCount, labelsJob, scoresJob, type Evaluated, type PredictionTable } from './jobs.js';
import { MOST_LABELS, type Columns, type PredictionKind } from './predictions.js';

export interface EvaluationOptions extends Omit<RowOptions, 'columns'>, ThreadOptions {
  readonly target: string;
  readonly prediction: readonly string[];
  readonly from: PredictionKind;
  readonly groupBy?: string;
  readonly classes?: readonly string[];
  readonly threshold?: number;
  readonly skipMissing?: boolean;
}

export type { Evaluated };

export interface Evaluation {
  readonly total: Evaluated;
  /** In rising order of their values. */
  readonly groups: ReadonlyMap<string, Evaluated> | undefined;
  /** The rows that lack a value. */
  readonly skipped: number;
}

const NO_GROUP = '(missing)';

export function evaluateTable(parts: readonly OpenPart[], options: EvaluationOptions): Promise<Evaluation> {
  const { groupBy, from, threshold, skipMissing = false } = options;
  const name = inputName(parts[0].name);
  const noRows = formatError(`${name}: expected rows with a target and a prediction, got none`);
  return readInPieces(parts, options, async (eachPiece) => {
    const survey = await surveyTable(eachPiece, readingOptions(options));
    const surveyed = settleTable(survey, name);
    if (survey.columns().length === 0) throw noRows;
    const table = { ...surveyed, columns: chooseColumns(survey, options), from };
    const classes = from === 'values' ? undefined : await findClasses(eachPiece, table, options, noRows);

    const all = new Total<Evaluated>();
    const groups = new Map<Category | undefined, Total<Evaluated>>();
    let skipped = 0;
    for await (const scores of eachPiece(scoresJob, { ...table, classes, threshold, skipMissing })) {
      all.add(scores.total);
      skipped += scores.skipped;
      for (const [group, stats] of scores.groups) {
        if (!groups.has(group)) checkGroupCount(groups.set(group, new Total()).size, table.columns);
        groups.get(group)!.add(stats);
      }
    }
    const total = all.output();
    if (!total) throw noRows;
    return { total, groups: groupBy === undefined ? undefined : byName(groups), skipped };
  });
}

function readingOptions(options: EvaluationOptions): RowTableOptions {
  const { target, prediction, groupBy, from, classes } = options;
  // Words such as None are no value, unless they are named as classes.
  const labelled = classes?.some(isNoValue) ? [target, ...(from === 'labels' ? prediction : [])] : [];
  const types = { ...Object.fromEntries(labelled.map((name) => [name, 'category' as const])), ...options.types };
  const columns = [target, ...prediction, ...(groupBy === undefined ? [] : [groupBy])];
  const flagOf = (name: string): string =>
    name === target ? '--target' : name === groupBy ? '--group-by' : '--prediction';
  // Only these, as the other flags may hold functions, which cannot go to a worker.
  const { separator, decimal, header, encoding, dates } = options;
  const flags = new Map(columns.map((name) => [name, flagOf(name)]));
  return { separator, decimal, header, encoding, dates, types, columns, flags };
}

function chooseColumns(table: RowTable, { target, prediction, groupBy, from }: EvaluationOptions): Columns {
  const namesOf = (wanted: readonly string[]): string[] => table.columns(wanted).map(({ name }) => name);
  function one(flag: string, wanted: readonly string[]): string {
    const names = namesOf(wanted);
    if (names.length === 1) return names[0];
    throw typeError(`expected one column for ${flag}, got ${listNames(names)}`);
  }
  const isSingle = from === 'labels' || from === 'values';
  const predictions = isSingle ? [one(`--prediction with --from ${from}`, prediction)] : namesOf(prediction);
  return { target: one('--target', [target]), predictions, group: groupBy && one('--group-by', [groupBy]) };
}

async function findClasses(
  eachPiece: EachPiece,
  table: PredictionTable,
  options: EvaluationOptions,
  noRows: Error,
): Promise<Classes> {
  const { from, classes: given, threshold } = options;
  const labels = new Set<Category>();
  for await (const found of given ? [] : eachPiece(labelsJob, table)) {
    for (const label of found) labels.add(label);
    if (labels.size > MOST_LABELS) throw cannotCut('too many labels');
  }
  if (!given && labels.size === 0) throw noRows;
  if (from === 'labels') return classesOfLabels([...labels], given);
  const classes = classesOfScores(table.columns.predictions, [...labels], given);
  if (threshold === undefined || classes.isBinary) return classes;
  throw typeError("expected one column of scores for --threshold, got several; give only the positive class's");
}

function byName(groups: ReadonlyMap<Category | undefined, Total<Evaluated>>): Map<string, Evaluated> {
  const values = [...groups.keys()].filter((group) => group !== undefined).sort(compareCategories);
  const names = categoryNames(values).map((name) => (name === NO_GROUP ? JSON.stringify(name) : name));
  const named = new Map(values.map((group, at) => [names[at], groups.get(group)!.output()!]));
  if (groups.has(undefined)) named.set(NO_GROUP, groups.get(undefined)!.output()!);
  return named;
}
