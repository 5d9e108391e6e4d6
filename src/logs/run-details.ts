/** A run's parameters, flat: a nested one has a name such as `optimizer/lr`. */
export type Params = Record<string, number | string | boolean>;

export type RunStatus = 'running' | 'finished' | 'failed';

/** What a tracker, or a file beside a log, says of a run. */
export interface RunDetails {
  readonly params: Params;
  /** A run that was killed had no time to say so, and stays `'running'`. */
  readonly status?: RunStatus;
}
