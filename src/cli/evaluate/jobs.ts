// What `evaluate` does with one piece of a table whose types are settled.
import { describe, rangeError } from '../../core/checks/index.js';
import { snapshotEngine } from '../../core/engine/index.js';
import { rowMajorView, viewToNdarray } from '../../core/tensor/index.js';
import {
  classificationStatistic,
  regressionStatistic,
  type Category,
  type Classification,
  type Regression,
} from '../../statistics/index.js';
import { settledRows, type SurveyedTable } from '../table-survey.js';
import type { Job } from '../threads/job.js';
import type { Classes } from './classes.js';
import { gatherLabels, PairReader, type Columns, type Pairs, type PredictionKind } from './predictions.js';

export type Evaluated = Classification | Regression;

export interface PredictionTable extends SurveyedTable {
  readonly columns: Columns;
  readonly from: PredictionKind;
}

interface Scoring extends PredictionTable {
  /** A regression has none. */
  readonly classes: Classes | undefined;
  readonly threshold: number | undefined;
  readonly skipMissing: boolean;
}

interface Scores {
  /** There is none where no row has a target and a prediction. */
  readonly total: Evaluated | undefined;
  readonly groups: ReadonlyMap<Category | undefined, Evaluated>;
  readonly skipped: number;
}

const MOST_GROUPS = 1000;

export function checkGroupCount(count: number, { group }: Columns): void {
  if (count <= MOST_GROUPS) return;
  throw rangeError(`expected at most ${MOST_GROUPS} values in --group-by ${describe(group)}, got more`);
}

export const labelsJob: Job<PredictionTable, Set<Category>> = {
  name: 'labels',
  async run(piece, table, onBytes) {
    const { columns, from } = table;
    const labels = new Set<Category>();
    for await (const block of settledRows(piece, table, onBytes).blocks()) {
      gatherLabels(block, columns.target, '--target', labels);
      if (from === 'labels') gatherLabels(block, columns.predictions[0], '--prediction', labels);
    }
    return labels;
  },
};

export const scoresJob: Job<Scoring, Scores> = {
  name: 'scores',
  async run(piece, scoring, onBytes) {
    const { columns, from, classes, skipMissing } = scoring;
    const reader = new PairReader(columns, from, classes, skipMissing);
    let total: Evaluator | undefined;
    const groups = new Map<Category | undefined, Evaluator>();
    for await (const block of settledRows(piece, scoring, onBytes).blocks()) {
      const pairs = reader.read(block);
      if (pairs.targets.length > 0) (total ??= startEvaluator(scoring)).add(pairs);
      for (const [group, own] of splitByGroup(pairs)) {
        if (!groups.has(group)) checkGroupCount(groups.set(group, startEvaluator(scoring)).size, columns);
        groups.get(group)!.add(own);
      }
    }
    return {
      total: total?.output(),
      groups: new Map(Array.from(groups, ([group, evaluator]) => [group, evaluator.output()])),
      skipped: reader.skipped,
    };
  },
};

interface Evaluator {
  add(pairs: Pairs): void;
  output(): Evaluated;
}

function startEvaluator({ from, threshold, classes, columns }: Scoring): Evaluator {
  const width = columns.predictions.length;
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
