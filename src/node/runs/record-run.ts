import { Observable, tap, type MonoTypeOperatorFunction } from 'rxjs';
import { ReachedRuns } from '../../../operators/plumbing/shared-run.js';
import {
  aName,
  checkOptions,
  describe,
  isObject,
  keyPlace,
  maskParams,
  maskText,
  rangeError,
  typeError,
  within,
  type Rule,
} from '../../core/checks/index.js';
import { isTypedArray } from '../../core/tensor/index.js';
import { messageOf, type DashboardValue } from '../../dashboard/recording/record-streams.js';
import { toPath } from '../../formats/files/path.js';
import { flattenParams } from '../../runs/logs/params/param-values.js';
import type { Params } from '../../runs/logs/run-details.js';
import { RunWriter } from './run-writer.js';

/** The options of {@link recordRun}. */
export interface RecordRunOptions {
  /** The run's settings: numbers, text, booleans, lists, and records of those, which give names such as `adam/lr`. */
  readonly params?: object;
  /** What `compare` and the dashboard call it. By default `run-1`, `run-2` and so on. */
  readonly name?: string;
}

const CALL = 'recordRun';
/** Readers take a description of up to 1 MiB, which also has to hold how the run ended. */
const MOST_BYTES = 2 ** 19;

const aRecord: Rule = { expected: 'a record, such as {lr: 0.01}', hasType: isObject };

/**
 * Writes each value to a new run under `folder`, and then passes it on. The commands `compare`, `watch` and `report`
 * read that folder, and `readLog` and `readParams` each run's own. Each subscription makes a run, and none is ever
 * written to twice, also where processes start at once.
 *
 * It takes what `writeLog` does, and also snapshots: alone, among the metrics or as fields, and an entry's `layers`.
 * Every number is kept, with those that a snapshot brings, such as `val/accuracy`. The snapshots of a name are kept half
 * as often after each 2 MiB. Its last one and the first `layers` with a NaN are never passed over, and past 128 MiB in a
 * run only those are kept. Of a verdict of `detectDrift` and of a statistic of your own, only the numbers are kept.
 *
 * The run ends as `finished`, as `failed` with the error's message, as `stopped` by `earlyStopping` or `stop()`, or as
 * `unsubscribed`, which is all that an error further down the pipe looks like from here. A process that is killed
 * leaves every entry that was passed on, and the state `running`. Secrets in the parameters are masked on disk.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { readParams, recordRun } from 'rxjs-metrics/node';
 *
 * of({ loss: 0.5 }, { loss: 0.25 })
 *   .pipe(recordRun('runs', { name: 'first', params: { adam: { lr: 0.01 } } }))
 *   .subscribe();
 * console.log((await readParams('runs/first'))['adam/lr']); // → 0.01
 * ```
 */
export function recordRun<T extends DashboardValue>(
  folder: string | URL,
  options?: RecordRunOptions,
): MonoTypeOperatorFunction<T> {
  const [parent, settings] = within(CALL, () => [toPath(folder), readOptions(options)] as const);
  return (source) =>
    new Observable((subscriber) => {
      const writer = new RunWriter(parent, settings);
      const runs = new ReachedRuns();
      let index = 0;
      function fail(error: unknown): void {
        try {
          writer.end('failed', messageOf(error));
        } catch {
          // The stream's own error matters more, and on a full disk this one only follows from it.
        }
      }
      const recorded$ = source.pipe(
        tap((value) => within(`${CALL}: input ${index++}`, () => writer.add(value))),
        tap({
          complete: () => writer.end(runs.anyStopped ? 'stopped' : 'finished'),
          error: fail,
          unsubscribe: () => writer.end(runs.anyStopped ? 'stopped' : 'unsubscribed'),
        }),
      );
      return runs.watch(() => recorded$.subscribe(subscriber));
    });
}

function readOptions(options: RecordRunOptions = {}): { name: string | undefined; params: Params } {
  checkOptions(options, { params: aRecord, name: aName });
  const { name, params = {} } = options;
  const flat = within('params', () => flattenParams(JSON.parse(JSON.stringify(params, toJsonValue))));
  const settings = { name: name && maskText(name), params: maskParams(flat) };
  const size = Buffer.byteLength(JSON.stringify(settings, null, 2));
  if (size <= MOST_BYTES) return settings;
  throw rangeError(`expected a name and params of at most 512 KiB, got ${size} bytes; leave the data out of them`);
}

/** JSON would turn an infinite `clipNorm` into null, and a function or a `Map` into nothing. */
function toJsonValue(key: string, value: unknown): unknown {
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
  if (isTypedArray(value)) return Array.from(value);
  const isLost = typeof value === 'symbol' || (value instanceof Object && !isObject(value) && !Array.isArray(value));
  if (!isLost) return value;
  throw typeError(
    `${keyPlace(key)}: expected a number, text, a boolean, a list or a record, got ${describe(value)}; give its name`,
  );
}
