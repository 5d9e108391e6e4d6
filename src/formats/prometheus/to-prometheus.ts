import {
  aName,
  checkOptions,
  describe,
  isObject,
  typeError,
  within,
  withinKey,
  type Rules,
} from '../../core/checks/index.js';
import { byKind, isSnapshot } from '../../statistics/index.js';
import { isValue } from '../../core/engine/index.js';
import { isRecord, type Figure } from '../../core/tensor/index.js';
import { Exposition, type Labels, type Sample } from './exposition.js';
import { gaugesOf, SAMPLES } from './samples.js';

/** The options of {@link toPrometheus}. */
export interface PrometheusOptions {
  /** Added to every series. */
  readonly labels?: Readonly<Record<string, string | number>>;
  /** The label that holds the keys of an inner record. By default `'group'`. */
  readonly groupLabel?: string;
}

const prometheusRules = (): Rules<PrometheusOptions> => ({
  labels: {
    expected: 'a record of strings or numbers',
    hasType: (labels) =>
      isObject(labels) && Object.values(labels).every((value) => ['string', 'number'].includes(typeof value)),
  },
  groupLabel: aName,
});

function samplesOf(value: unknown): Sample[] {
  if (value === undefined || value === null) return [];
  if (isSnapshot(value)) return byKind(SAMPLES, value);
  if (isValue(value)) return gaugesOf('', 'The latest value.', value as Figure);
  throw typeError(`expected a number, a tensor or a snapshot, got ${describe(value)}; pick the numbers in it`);
}

/**
 * The text of a Prometheus `/metrics` page, for a record of numbers, tensors, snapshots, or records of those by group.
 * `null` and `undefined` are left out. Features, classes and groups become labels. A name changes only in its illegal
 * characters, which become `_`.
 *
 * A sketch or a distribution is a summary of the quantiles 0.5, 0.9, 0.95 and 0.99, and a histogram is a histogram
 * whose bins keep their lower edges. Under a window or decay their `_count` can fall, so do not take its `rate`. All
 * else is gauges, such as `name_mean` and `name_samples`.
 *
 * @throws `RangeError` for two names or labels that become the same.
 *
 * @example
 * ```ts
 * import { toPrometheus } from 'rxjs-metrics/formats';
 *
 * const text = toPrometheus({ 'val/loss': { web: 0.5 } }, { groupLabel: 'source' });
 * console.log(text.split('\n')[2]); // → val_loss{source="web"} 0.5
 * ```
 */
export function toPrometheus(values: object, options: PrometheusOptions = {}): string {
  return within('toPrometheus', () => {
    checkOptions(options, prometheusRules());
    if (!isRecord(values) || isSnapshot(values)) {
      throw typeError(`expected a record by metric name, got ${describe(values)}; name it, as in {latency: stats}`);
    }
    const { labels = {}, groupLabel = 'group' } = options;
    const shared = Object.entries(labels).map(([name, value]) => [name, String(value)] as const);
    const exposition = new Exposition();
    function add(name: string, value: unknown, group: Labels): void {
      for (const sample of samplesOf(value))
        exposition.add(name, { ...sample, labels: [...shared, ...group, ...sample.labels] });
    }
    for (const [name, value] of Object.entries(values)) {
      withinKey(name, () => {
        if (!isRecord(value) || isSnapshot(value)) return add(name, value, []);
        for (const [key, member] of Object.entries(value)) withinKey(key, () => add(name, member, [[groupLabel, key]]));
      });
    }
    return exposition.toString();
  });
}
