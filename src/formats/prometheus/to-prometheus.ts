import { checkOptions, describe, isObject, typeError, within, withinKey, type Rules } from '../../core/checks/index.js';
import { isRecord } from '../../core/tensor/index.js';
import { isDrift } from '../../drift/columns.js';
import { isSnapshot } from '../../statistics/index.js';
import { Exposition, type Labels } from './exposition.js';
import { samplesOf } from './samples.js';

/** The options of {@link toPrometheus}. */
export interface PrometheusOptions {
  /** Added to every series. */
  readonly labels?: Readonly<Record<string, string | number>>;
  /**
   * The label that holds the keys of an inner record, or a list with one for each level of records. By default
   * `'group'`, then `'group2'` and so on. With `['site', 'route']`, the one key `'eu/search'` also gives both.
   */
  readonly groupLabel?: string | readonly string[];
  /** Those of a sketch or a distribution. By default `[0.5, 0.9, 0.95, 0.99]`. */
  readonly quantiles?: readonly number[];
}

const prometheusRules = (): Rules<PrometheusOptions> => ({
  labels: {
    expected: 'a record of strings or numbers',
    hasType: (labels) =>
      isObject(labels) && Object.values(labels).every((value) => ['string', 'number'].includes(typeof value)),
  },
  groupLabel: {
    expected: 'a name or a list of names',
    hasType: (names) => [names].flat().every((name) => typeof name === 'string' && name !== ''),
  },
  quantiles: {
    expected: 'a list of different numbers in [0, 1]',
    hasType: (shares) => Array.isArray(shares) && shares.every((share) => typeof share === 'number'),
    inRange: (shares: number[]) =>
      shares.every((share) => share >= 0 && share <= 1) && new Set(shares).size === shares.length,
  },
});

const holdsGroups = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && !isSnapshot(value) && !isDrift(value);

/** `groupBy` gives one key, so labels that are left over take the parts of the last key. */
function groupLabels(keys: readonly string[], names: readonly string[]): Labels {
  const values = keys.slice(0, -1);
  const parts = keys.at(-1)?.split('/') ?? [];
  while (parts.length > 1 && values.length < names.length - 1) values.push(parts.shift()!);
  if (parts.length > 0) values.push(parts.join('/'));
  return values.map((value, level) => [names[level] ?? `group${level === 0 ? '' : level + 1}`, value]);
}

/**
 * The text of a Prometheus `/metrics` page, for a record of numbers, tensors, snapshots, verdicts of `detectDrift`, or
 * records of those by group. Serve it with `Content-Type: text/plain; version=0.0.4`. `null` and `undefined` are left
 * out. Features, groups and up to 256 classes or categories become labels. A name changes only in its illegal
 * characters, which become `_`.
 *
 * A sketch or a distribution is a summary, and a histogram is a histogram. Its `le` includes the bound, while a bin
 * holds its lower edge, so each edge but the last is given as the float just below it. Under a window or decay nothing
 * is a counter: the gauge `name_samples` takes the place of `name_count`, and buckets have no type. All else is gauges,
 * such as `name_mean`, and for a verdict `name_alarm`, `name_score` and `name_p_value`.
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
    if (!holdsGroups(values)) {
      throw typeError(`expected a record by metric name, got ${describe(values)}; name it, as in {latency: stats}`);
    }
    const { labels = {}, groupLabel = [], quantiles = [0.5, 0.9, 0.95, 0.99] } = options;
    const shared = Object.entries(labels).map(([name, value]) => [name, String(value)] as const);
    const exposition = new Exposition();
    function add(name: string, value: unknown, keys: readonly string[]): void {
      if (holdsGroups(value)) {
        for (const [key, member] of Object.entries(value)) withinKey(key, () => add(name, member, [...keys, key]));
        return;
      }
      const groups = groupLabels(keys, [groupLabel].flat());
      for (const sample of samplesOf(value, quantiles)) {
        exposition.add(name, { ...sample, labels: [...shared, ...groups, ...sample.labels] });
      }
    }
    for (const [name, value] of Object.entries(values)) withinKey(name, () => add(name, value, []));
    return exposition.toString();
  });
}
