import { nameFilter } from '../../series/index.js';
import type { RunSummary } from '../../../runs/run-summary.js';
import type { StreamUpdate } from '../../recording/updates.js';
import type { Board } from '../board.js';

const IDLE_AFTER_MS = 10 * 60_000;

type RunState = StreamUpdate['state'] | 'idle' | 'disconnected' | 'diverged';

/** A stream as the table and the charts know it. */
export interface ListedRun extends RunSummary {
  readonly state: RunState;
  /** When it had its last value, where that matters. */
  readonly detail: string;
  readonly message: string;
  /** Whether it passes the filter of runs. */
  readonly matches: boolean;
  readonly isHidden: boolean;
}

/** A date and time in the reader's locale. */
export const formatTime = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

function isQuiet({ model, ask }: Board, lastAt: number | undefined): boolean {
  const now = ask ? Date.now() + model.clockOffset : model.start!.now;
  return lastAt !== undefined && now - lastAt > IDLE_AFTER_MS;
}

/** How long until another run will have been quiet for too long, if any will. */
export function msUntilQuiet({ model, ask }: Board): number | undefined {
  const now = Date.now() + model.clockOffset;
  const waits = Array.from(
    model.summaries.values(),
    ({ lastAt = NaN }) => Math.min(lastAt - now, 0) + IDLE_AFTER_MS + 1,
  );
  const wait = Math.min(...waits.filter((ms) => ms > 0));
  return ask && wait < Infinity ? wait : undefined;
}

/** That of a log is what its files say, as in `compare`: a quiet file may be of a run that has ended, or has not. */
function stateOf(board: Board, { state }: StreamUpdate, lastAt: number | undefined): RunState {
  if (state !== 'live' && state !== 'running') return state;
  if (board.connection === 'Reconnecting…') return 'disconnected';
  return state === 'live' && isQuiet(board, lastAt) ? 'idle' : state;
}

/** Every stream, also those that are hidden or filtered out. */
export function listRuns(board: Board): ListedRun[] {
  const { model, settings } = board;
  const hidden = new Set(settings.list('hide'));
  const matches = nameFilter(settings.text('runs') ?? '');
  return Array.from(model.streams, ([run, stream]) => {
    const { metrics = {}, diverged = null, findings = [], validated = [], lastAt } = model.summaries.get(run) ?? {};
    const own = stateOf(board, stream, lastAt);
    const hasStopped = ['idle', 'disconnected', 'failed'].includes(own);
    const hasPaused = (own === 'running' || (own === 'unknown' && board.ask)) && isQuiet(board, lastAt);
    const state = diverged && own !== 'failed' ? 'diverged' : own;
    const details = [
      state !== own && hasStopped && own,
      (hasStopped || hasPaused) && lastAt !== undefined && `last value ${formatTime(lastAt)}`,
    ];
    const words = [
      run,
      state,
      ...findings.map(({ problem }) => problem),
      ...stream.params.map(([name, value]) => `${name}=${value}`),
    ];
    return {
      run,
      params: Object.fromEntries(stream.params),
      // It is not ranked.
      metrics: stream.service ? {} : metrics,
      diverged,
      findings,
      validated,
      goal: stream.goal,
      state,
      detail: details.filter(Boolean).join(' · '),
      message: stream.message,
      matches: matches(words.join(' ')),
      isHidden: hidden.has(run),
    };
  });
}
