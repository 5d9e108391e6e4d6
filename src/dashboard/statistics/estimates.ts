import { columnsWithIntervals, type AnySnapshot } from '../../statistics/index.js';
import { DEFAULT_LEVEL } from '../../statistics/intervals/level.js';
import { spanOver, type Span } from '../series/points.js';
import type { Estimate } from './panels.js';

/**
 * The values that `labels` names, with the intervals that `summary` prints: headline values, or those of the first
 * feature. They share a scale, which takes in `around`.
 */
export function estimatesOf(snapshot: AnySnapshot, labels: Readonly<Record<string, string>>, around: Span): Estimate[] {
  const { columns, headline = [] } = columnsWithIntervals(snapshot);
  const all = [...headline, ...columns.map(({ values, ...column }) => ({ ...column, value: values[0] }))];
  const found = Object.entries(labels).flatMap(([name, label]) => {
    const { value, interval } = all.find((one) => one.name === name) ?? {};
    if (interval === undefined) return [];
    const [low, high] = interval(0);
    return { label, value: value as number, low, high, level: DEFAULT_LEVEL };
  });
  const scale = spanOver([...around, ...found.flatMap(({ value, low, high }) => [value, low, high])]) ?? [0, 1];
  return found.map((estimate) => ({ ...estimate, scale }));
}
