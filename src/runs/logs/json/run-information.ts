// MMCV starts a log with its environment and configuration, and perhaps a seed. Other trainers do alike.
import { isObject } from '../../../core/checks/index.js';
import { namesPosition } from '../../../formats/tables/index.js';

const DEEPEST_NESTING = 8;
const SETTINGS = ['env_info', 'config', 'seed'];

type JsonObject = Record<string, unknown>;

/** Whether a value is a number, or an object with one. Lists are no metrics. */
function holdsMetric(value: unknown, depth = 0): boolean {
  if (!isObject(value)) return typeof value === 'number' || typeof value === 'boolean';
  return depth < DEEPEST_NESTING && Object.values(value).some((field) => holdsMetric(field, depth + 1));
}

const metricKeys = (record: JsonObject): string[] =>
  Object.keys(record).filter((key) => !SETTINGS.includes(key) && holdsMetric(record[key]));

/** Whether a first record has settings and no position. With numbers beside a seed alone, it is a row. */
export function mayDescribeRun(record: JsonObject): boolean {
  if (namesPosition(Object.keys(record))) return false;
  return 'env_info' in record || 'config' in record || ('seed' in record && metricKeys(record).length === 0);
}

/** Whether a first record has nothing but settings. */
export const describesRun = (record: JsonObject): boolean => mayDescribeRun(record) && metricKeys(record).length === 0;

/** Whether the numbers beside the settings of a first record are settings too: the next record is of another kind. */
export function precedesRows(record: JsonObject, next: JsonObject): boolean {
  if (!mayDescribeRun(record)) return false;
  const sharesMetric = metricKeys(record).some((key) => Object.hasOwn(next, key));
  const sharesSettings = ['env_info', 'config'].some((key) => key in record && key in next);
  return namesPosition(Object.keys(next)) || !(sharesMetric || sharesSettings);
}
