import { isObject } from '../../../core/checks/index.js';
import type { JsonRow } from './json-row.js';

/** In `catboost_training.json` each data set has a list of values in each row, and `meta` has their names. */
export function catBoostRows({ meta, iterations }: Record<string, unknown>): JsonRow[] | undefined {
  if (!isObject(meta) || !Array.isArray(iterations) || !iterations.every(isObject)) return undefined;

  function fieldsOf([set, values]: [string, unknown]): [string, unknown][] {
    if (!Array.isArray(values)) return [[set, values]];
    if (values.length === 1) return [[set, values[0]]];
    const metrics = (meta as Record<string, unknown>)[set.startsWith('learn') ? 'learn_metrics' : 'test_metrics'];
    return values.map((value, at) => {
      const metric: unknown = Array.isArray(metrics) ? metrics[at] : undefined;
      return [`${set}/${isObject(metric) && typeof metric.name === 'string' ? metric.name : at}`, value];
    });
  }

  return iterations.map((row) => ({ fields: Object.fromEntries(Object.entries(row).flatMap(fieldsOf)) }));
}
