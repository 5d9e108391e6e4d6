import { InvalidArgumentError, Option, type Command } from 'commander';
import { describe, rangeError, typeError } from '../../core/checks/index.js';
import { firstRepeated, labelled } from '../../core/engine/index.js';
import { foldName } from '../../formats/tables/index.js';
import type { AnyStats } from '../../statistics/index.js';
import { terminalWidth } from '../fit-rows.js';
import { dataParts } from '../input.js';
import { complain, warn } from '../messages.js';
import { addOutputFlags, newStamp, prepareReport, type OutputFlags } from '../stats-output.js';
import { addColumns, addRowFlags } from '../table-flags.js';
import { counted } from '../wording.js';
import { evaluationJson, evaluationText, metricsOf } from './evaluation-report.js';
import { evaluateTable, type Evaluated, type Evaluation, type EvaluationOptions } from './evaluation.js';
import { addRequirement, type Requirement } from './requirement.js';

interface EvaluateFlags extends EvaluationOptions, Partial<OutputFlags> {
  readonly require?: readonly Requirement[];
  readonly json?: boolean;
}

export function addEvaluate(program: Command): void {
  const from = new Option('--from <kind>', 'what the predictions are; values for a regression');
  const command = program
    .command('evaluate')
    .description('score a file of predictions: accuracy, F1, AUROC, MAE and others')
    .argument('<file...>', 'CSV, Parquet or JSON files, a folder of them, or - for standard input')
    .requiredOption('--target <column>', 'the column of the true classes or values')
    .requiredOption(
      '--prediction <columns>',
      'the column of the predictions, or one for each class, as a,b,c',
      addColumns,
    )
    .addOption(from.choices(['labels', 'probabilities', 'logits', 'values']).makeOptionMandatory())
    .option('--classes <a,b>', 'the classes, in the order of their scores; of two, the positive one second', addColumns)
    .option('--threshold <probability>', 'above which one score is positive (default: 0.5)', parseThreshold)
    .option('--group-by <column>', 'also score the rows of each value of this column')
    .option(
      '--require <check>',
      "as 'f1>=0.9', of all rows and of each group, or exit with 2; may be repeated",
      addRequirement,
    )
    .option('--skip-missing', 'leave out rows that lack a target or a prediction')
    .option('--json', 'print JSON, with every digit')
    .action(evaluate);
  addOutputFlags(command, { isRequired: false });
  addRowFlags(command, { hasColumns: false });
}

function parseThreshold(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError('Expected a probability from 0 to 1.');
}

function checkFlags({ target, prediction, from, classes, threshold }: EvaluateFlags): void {
  if (threshold !== undefined && (from === 'labels' || from === 'values')) {
    throw typeError(`expected --from probabilities or logits for --threshold, got ${from}`);
  }
  if (classes && from === 'values') throw typeError('expected no --classes with --from values, which is a regression');
  if (classes && (classes.length < 2 || firstRepeated(classes) !== undefined)) {
    throw typeError(`expected two or more different names in --classes, got ${describe(classes)}`);
  }
  const repeated = firstRepeated([target, ...prediction]);
  if (repeated !== undefined) {
    throw typeError(`expected different columns in --target and --prediction, got ${describe(repeated)} twice`);
  }
}

async function evaluate(paths: string[], flags: EvaluateFlags): Promise<void> {
  checkFlags(flags);
  const parts = await dataParts(paths, flags.output);
  const finish = await prepareReport(flags);
  const evaluation = await evaluateTable(parts, flags);
  const { total, groups, skipped } = evaluation;
  const requirements = (flags.require ?? []).map((given) => ({ ...given, metric: chooseMetric(given.metric, total) }));
  const required = requirements.map(({ metric }) => metric);
  const report = flags.json ? evaluationJson(evaluation) : evaluationText(evaluation, required, terminalWidth());
  const stamp = newStamp(flags);
  const stamped = (stats: Evaluated): Evaluated => labelled(stats, {}, stamp);
  finish(report, (): AnyStats =>
    groups ? Object.fromEntries(Array.from(groups, ([name, stats]) => [name, stamped(stats)])) : stamped(total),
  );
  if (skipped > 0) warn(`left out ${counted(skipped, 'row')} with no target or prediction`);
  const failures = failuresOf(evaluation, requirements);
  for (const failure of failures) complain(failure);
  if (failures.length > 0) process.exitCode = 2;
}

/** `log_loss` is `logLoss`. */
function chooseMetric(wanted: string, stats: Evaluated): string {
  const names = metricsOf(stats).map(({ name }) => name);
  const name = names.find((other) => foldName(other) === foldName(wanted).replaceAll('_', ''));
  if (name !== undefined) return name;
  throw rangeError(`expected a metric for --require, got ${describe(wanted)}; there are ${names.join(', ')}`);
}

function failuresOf({ total, groups = new Map() }: Evaluation, requirements: readonly Requirement[]): string[] {
  return [[undefined, total] as const, ...groups].flatMap(([group, stats]) => {
    const metrics = metricsOf(stats);
    const where = group === undefined ? '' : ` in the group ${describe(group)}`;
    return requirements.flatMap(({ text, metric, isMetBy }) => {
      const value = metrics.find(({ name }) => name === metric)!.value as number;
      return isMetBy(value) ? [] : `${text} is not met${where}: ${metric} is ${value}`;
    });
  });
}
