import type { Headline } from '../../core/engine/index.js';
import { columnsOf, columnsWithIntervals } from '../../statistics/index.js';
import { wrap } from '../compare/fit-table.js';
import { fitRows } from '../fit-rows.js';
import { classTables } from '../summary/class-report.js';
import { metricRow } from '../summary/stats-report.js';
import { jsonText, textTable } from '../summary/text-table.js';
import { counted } from '../wording.js';
import type { Evaluated, Evaluation } from './evaluation.js';

/** A group has one line, with those of these that there are. */
const BY_GROUP = ['count', 'accuracy', 'precision', 'recall', 'f1', 'auroc', 'logLoss', 'mae', 'rmse', 'bias', 'r2'];

/** A regression's are the one row of its columns. */
export function metricsOf(stats: Evaluated): readonly Headline[] {
  const { headline, columns } = columnsWithIntervals(stats);
  if (stats.kind === 'classification') return headline!;
  return columns.map(({ name, values, interval }) => ({
    name,
    value: values[0],
    interval: interval && (() => interval(0)),
  }));
}

function jsonOf(stats: Evaluated): object {
  const metrics = metricsOf(stats);
  return {
    metrics: Object.fromEntries(metrics.map(({ name, value }) => [name, value])),
    intervals: Object.fromEntries(metrics.flatMap(({ name, interval }) => (interval ? [[name, interval()]] : []))),
  };
}

export function evaluationJson({ total, groups }: Evaluation): string {
  const byGroup = groups && Object.fromEntries(Array.from(groups, ([name, stats]) => [name, jsonOf(stats)]));
  return jsonText({ ...jsonOf(total), groups: byGroup });
}

function heading(stats: Evaluated): string {
  const rows = counted(stats.count, 'row');
  if (stats.kind === 'regression') return rows;
  const average = stats.task === 'binary' ? `are those of the class ${stats.classNames![1]}` : 'are macro averages';
  return `${rows}, ${stats.classes} classes; precision, recall and f1 ${average}`;
}

/** `shown` are metrics that each group's line must have. */
export function evaluationText({ total, groups }: Evaluation, shown: readonly string[], width: number): string {
  const metrics = metricsOf(total).filter(({ name, value }) => name !== 'count' && (name !== 'aurocError' || value));
  const byClass = total.kind === 'classification' ? classTables(total, columnsOf(total)) : [];
  const byGroup = Array.from(groups ?? [], ([group, stats]) => {
    const values = new Map(metricsOf(stats).map(({ name, value }) => [name, value as number]));
    const names = ['count', ...shown, ...BY_GROUP].filter((name) => values.has(name));
    return { group, ...Object.fromEntries(names.map((name) => [name, values.get(name)!])) };
  });
  const tables = [...byClass, byGroup].filter((rows) => rows.length > 0).map((rows) => fitRows(rows, width));
  return [wrap(heading(total), width), textTable(metrics.map(metricRow)), ...tables].join('\n');
}
