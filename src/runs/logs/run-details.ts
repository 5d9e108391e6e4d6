/** A list is JSON text. */
export type ParamValue = number | string | boolean;

/** A run's parameters, flat: a nested one has a name such as `optimizer/lr`. */
export type Params = Record<string, ParamValue>;

/** As its tracker last wrote it. */
export type RunStatus = 'running' | 'finished' | 'failed';

/** What a tracker, or a file beside a log, says of a run. */
export interface RunDetails {
  readonly params: Params;
  /** A run that was killed had no time to say so, and stays `'running'`. */
  readonly status?: RunStatus;
}

/** What one file or record says of a run. */
export interface RunFacts extends Partial<RunDetails> {
  /** Where one file holds many runs: the `run` of this one's entries. Facts without it hold for all of them. */
  readonly run?: string;
  /** The tracker's own id, unique across files. Logs that share it are sittings of one run. */
  readonly id?: string;
  readonly name?: string;
  /** What its writer has to tell of it, such as the error that it failed with. */
  readonly message?: string;
  /** Why the run has no metrics, such as "it holds only artifacts". It is shown only if none come. */
  readonly reason?: string;
  /** The metric that the trainer itself picks its best model by, under its name in the entries. */
  readonly goal?: { readonly metric: string; readonly mode?: 'min' | 'max' };
  /** Parameters that earlier facts gave, and that no longer hold. */
  readonly removedParams?: readonly string[];
  /** Set for what a tracker does not list among its runs, such as a deleted one. */
  readonly isHidden?: boolean;
}

/** The later facts take the place of the earlier, parameter by parameter. */
export function mergeFacts(earlier: RunFacts, later: RunFacts): RunFacts & RunDetails {
  const params = { ...earlier.params, ...later.params };
  for (const name of later.removedParams ?? []) if (!Object.hasOwn(later.params ?? {}, name)) delete params[name];
  // PyTorch writes true and false into an event file as 1 and 0.
  for (const [name, value] of Object.entries(earlier.params ?? {})) {
    if (typeof value === 'boolean' && params[name] === Number(value)) params[name] = value;
  }
  return { ...earlier, ...later, params };
}
