import { defer, Subject, takeUntil, tap, type MonoTypeOperatorFunction } from 'rxjs';
import { aDelay } from '../../../operators/plumbing/event-loop.js';
import { mapInputs } from '../../../operators/plumbing/map-inputs.js';
import { checkOptions, isObject, typeError, within, type Rules } from '../../core/checks/index.js';
import { statsWriter } from '../../formats/stats/encode-stats.js';
import { snapshotsIn } from '../../core/engine/index.js';
import type { AnyStats, StatsLike } from '../../statistics/index.js';
import { fileError } from '../../formats/files/file-error.js';
import { toPath } from '../../formats/files/path.js';
import { formatOfName, saveStatsRules, type SaveStatsOptions } from './save-stats.js';
import { writeAtomically } from '../../formats/files/write-atomically.js';

/** The options of {@link checkpoint}. */
export interface CheckpointOptions extends SaveStatsOptions {
  /** The least time in ms from the end of one write to the start of the next. Default 1000. */
  readonly interval?: number;
}

const checkpointRules: Rules<CheckpointOptions> = { interval: aDelay, ...saveStatsRules };

/**
 * Passes snapshots through, and keeps the newest in a file that `loadStats` and `resumeFrom` go on from. It writes the
 * first at once, then at most one every `interval`, and the last before the stream completes, fails or is left. After
 * a crash or a full disk the file is a whole earlier snapshot.
 *
 * It writes synchronously, so it also works in a loop that never gives the event loop a turn. A failed write is the
 * stream's error; where the stream has already failed or been left, it is a process warning. It writes one file as
 * `saveStats` does, so it refuses a pair, and writes a DL4J normalizer only with `format: 'dl4j'`.
 *
 * ```text
 * source   a-b-c-----d-e-|
 * written  a-----c-----e      interval: 6
 * ```
 *
 * @example
 * ```ts
 * import { lastValueFrom, of } from 'rxjs';
 * import { scanMoments, type Moments } from 'rxjs-metrics';
 * import { checkpoint, loadStats } from 'rxjs-metrics/node';
 *
 * await lastValueFrom(of(1, 2).pipe(scanMoments(), checkpoint('stats.json')));
 * const resumeFrom = await loadStats<Moments<number>>('stats.json');
 * of(6).pipe(scanMoments({ resumeFrom })).subscribe(({ mean }) => console.log(mean)); // → 3
 * ```
 */
export function checkpoint<S extends StatsLike<S>>(
  path: string | URL,
  options: CheckpointOptions = {},
): MonoTypeOperatorFunction<S> {
  const save = within('checkpoint', () => saverFor(path, options));
  return (source) =>
    defer(() => {
      const failure$ = new Subject<never>();
      const writer = new NewestWriter(save, options.interval ?? 1000, (error) => failure$.error(error));
      const flushOrWarn = (): void => writer.flush((error) => process.emitWarning(error as Error));
      const offer = (stats: S): S => {
        snapshotsIn(stats);
        writer.offer(stats);
        return stats;
      };
      return mapInputs('checkpoint', source, () => offer).pipe(
        tap({ complete: () => writer.flush(), error: flushOrWarn, unsubscribe: flushOrWarn }),
        takeUntil(failure$),
      );
    });
}

function saverFor(path: unknown, options: CheckpointOptions): (stats: AnyStats) => void {
  checkOptions(options, checkpointRules);
  if (isObject(path)) {
    throw typeError('expected one file, got a pair, which cannot be replaced in one step; use .npz, or saveStats');
  }
  const file = toPath(path);
  const format = options.format ?? formatOfName(file);
  if (format === 'dl4j' && !options.format) {
    throw typeError(`expected a format for ${file}: 'npz' or 'json' to resume from, or 'dl4j', which keeps no count`);
  }
  const encode = statsWriter(format, options.range);
  return (stats) => {
    try {
      writeAtomically([[file, encode(stats)]]);
    } catch (error) {
      throw fileError(error, 'checkpoint');
    }
  };
}

/** Saves the newest value when one is due, by the clock or by a timer. A failure goes to `fail`. */
class NewestWriter {
  private unsaved: AnyStats | undefined;
  private due = -Infinity;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly save: (stats: AnyStats) => void,
    private readonly interval: number,
    private readonly fail: (error: unknown) => void,
  ) {}

  offer(stats: AnyStats): void {
    this.unsaved = stats;
    const wait = this.due - performance.now();
    if (wait <= 0) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), wait);
  }

  flush(fail = this.fail): void {
    const stats = this.unsaved;
    clearTimeout(this.timer);
    this.unsaved = this.timer = undefined;
    if (stats === undefined) return;
    try {
      this.save(stats);
      this.due = performance.now() + this.interval;
    } catch (error) {
      fail(error);
    }
  }
}
