import { describe, formatError, rangeError, typeError } from '../../core/checks/index.js';
import { snapshotEngine } from '../../core/engine/index.js';
import { rowMajorView, viewToNdarray } from '../../core/tensor/index.js';
import { listNames } from '../../formats/list-names.js';
import { isNoValue, type RowOptions } from '../../formats/tables/rows/index.js';
import type { OpenPart, TableRows } from '../../node/data/table-rows.js';
import {
  categoryNames,
  classificationStatistic,
  compareCategories,
  regressionStatistic,
  type Category,
  type Classification,
  type Regression,
} from '../../statistics/index.js';
import { inputName } from '../input.js';
import { withTable } from '../table-input.js';
import { classesOfLabels, classesOfScores, type Classes } from './classes.js';
import { gatherLabels, PairReader, type Columns, type Pairs, type PredictionKind } from './predictions.js';

export interface EvaluationOptions extends Omit<RowOptions, 'columns'> {
  readonly target: string;
  readonly prediction: readonly string[];
  readonly from: PredictionKind;
  readonly groupBy?: string;
  readonly classes?: readonly string[];
  readonly threshold?: number;
  readonly skipMissing?: boolean;
}

export type Evaluated = Classification | Regression;

export interface Evaluation {
  readonly total: Evaluated;
  /** In rising order of their values. */
  readonly groups: ReadonlyMap<string, Evaluated> | undefined;
  /** The rows that lack a value. */
  readonly skipped: number;
}

const MOST_GROUPS = 1000;
const NO_GROUP = '(missing)';

export function evaluateTable(parts: readonly OpenPart[], options: EvaluationOptions): Promise<Evaluation> {
  const { target, prediction, groupBy, from, classes: given, skipMissing = false } = options;
  const flagOf = (name: string): string =>
    name === target ? '--target' : name === groupBy ? '--group-by' : '--prediction';
  // Words such as None are no value, unless they are named as classes.
  const labelled = given?.some(isNoValue) ? [target, ...(from === 'labels' ? prediction : [])] : [];
  const types = { ...Object.fromEntries(labelled.map((name) => [name, 'category' as const])), ...options.types };
  const wanted = [target, ...prediction, ...(groupBy === undefined ? [] : [groupBy])];
  return withTable(parts, { ...options, types, columns: wanted, flagOf }, async (rows) => {
    await rows.survey();
    const noRows = formatError(`${inputName(parts[0].name)}: expected rows with a target and a prediction, got none`);
    if (rows.table.columns().length === 0) throw noRows;
    const columns = chooseColumns(rows, options);
    const classes = from === 'values' ? undefined : await findClasses(rows, columns, options, noRows);
    const reader = new PairReader(columns, from, classes, skipMissing);
    const start = (): Evaluator => startEvaluator(options, classes, columns.predictions.length);
    const total = start();
    const groups = new Map<Category | undefined, Evaluator>();
    let count = 0;
    for await (const block of rows.blocks()) {
      const pairs = reader.read(block);
      count += pairs.targets.length;
      if (pairs.targets.length > 0) total.add(pairs);
      for (const [group, own] of splitByGroup(pairs)) {
        if (!groups.has(group) && groups.set(group, start()).size > MOST_GROUPS) {
          throw rangeError(`expected at most ${MOST_GROUPS} values in --group-by ${describe(groupBy)}, got more`);
        }
        groups.get(group)!.add(own);
      }
    }
    if (count === 0) throw noRows;
    return {
      total: total.output(),
      groups: groupBy === undefined ? undefined : byName(groups),
      skipped: reader.skipped,
    };
  });
}

function chooseColumns({ table }: TableRows, { target, prediction, groupBy, from }: EvaluationOptions): Columns {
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
  rows: TableRows,
  columns: Columns,
  options: EvaluationOptions,
  noRows: Error,
): Promise<Classes> {
  const { from, classes: given, threshold } = options;
  const labels = new Set<Category>();
  for await (const block of given ? [] : rows.blocks()) {
    gatherLabels(block, columns.target, '--target', labels);
    if (from === 'labels') gatherLabels(block, columns.predictions[0], '--prediction', labels);
  }
  if (!given && labels.size === 0) throw noRows;
  if (from === 'labels') return classesOfLabels([...labels], given);
  const classes = classesOfScores(columns.predictions, [...labels], given);
  if (threshold === undefined || classes.isBinary) return classes;
  throw typeError("expected one column of scores for --threshold, got several; give only the positive class's");
}

interface Evaluator {
  add(pairs: Pairs): void;
  output(): Evaluated;
}

function startEvaluator(
  { from, threshold }: EvaluationOptions,
  classes: Classes | undefined,
  width: number,
): Evaluator {
  const task = classes?.isBinary ? 'binary' : 'multiclass';
  const engine =
    from === 'values'
      ? snapshotEngine(regressionStatistic(), { featureAxis: null })
      : snapshotEngine(classificationStatistic({ from, task, classes: classes!.names, threshold }, undefined), {});
  const toTensor = (values: number[], ...inner: number[]): unknown =>
    viewToNdarray(rowMajorView(Float64Array.from(values), [values.length / (inner[0] ?? 1), ...inner]));
  return {
    add: ({ predictions, targets }) =>
      engine.addValue({
        predictions: width > 1 ? toTensor(predictions, width) : toTensor(predictions),
        targets: toTensor(targets),
      }),
    output: () => engine.output() as Evaluated,
  };
}

function splitByGroup({ predictions, targets, groups }: Pairs): Map<Category | undefined, Pairs> {
  const width = predictions.length / targets.length;
  const split = new Map<Category | undefined, Pairs>();
  groups.forEach((group, row) => {
    if (!split.has(group)) split.set(group, { predictions: [], targets: [], groups: [] });
    const own = split.get(group)!;
    own.targets.push(targets[row]);
    for (let column = 0; column < width; column++) own.predictions.push(predictions[row * width + column]);
  });
  return split;
}

function byName(groups: ReadonlyMap<Category | undefined, Evaluator>): Map<string, Evaluated> {
  const values = [...groups.keys()].filter((group) => group !== undefined).sort(compareCategories);
  const names = categoryNames(values).map((name) => (name === NO_GROUP ? JSON.stringify(name) : name));
  const named = new Map(values.map((group, at) => [names[at], groups.get(group)!.output()]));
  if (groups.has(undefined)) named.set(NO_GROUP, groups.get(undefined)!.output());
  return named;
}
