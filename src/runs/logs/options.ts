import { aBoolean, aFunction, aName, type Rules } from '../../core/checks/index.js';
import { tableRules, type TableOptions } from '../../formats/tables/index.js';
import type { RunFacts } from './run-details.js';

/** How to read a log. `columns` chooses the metrics, in any format; the step and the epoch are always read. */
export interface LogOptions extends TableOptions {
  /**
   * The column that holds the step. By default it is found by its name. A row that leaves it empty has the step of the
   * row before. Event files and MLflow's have no columns, and keep their own steps.
   */
  readonly step?: string;
  /** Also read the histograms of TensorBoard and Weights & Biases. Default false. */
  readonly histograms?: boolean;
  /** Told of what was passed over, such as a last line that a crash cut off. */
  readonly onWarning?: (message: string) => void;
}

export const logRules: Rules<LogOptions> = { ...tableRules, step: aName, histograms: aBoolean, onWarning: aFunction };

/** For those who want more of a log than its entries. */
export interface ParserOptions extends LogOptions {
  /** Told when a restarted run takes back its entries from `step` on. */
  readonly onPurge?: (step: number, run?: string) => void;
  /** Told when a writer has started anew, as with each event file. A step that then comes again replaces its value. */
  readonly onSitting?: () => void;
  /** Told when entries that a followed log has given no longer hold. A caller that keeps them reads it all again. */
  readonly onRewritten?: () => void;
  /** Give a run's name and id before its first entry, where the file allows: it saves a second reading. */
  readonly onFacts?: (facts: RunFacts) => void;
  /** Of a store of many runs, the name or the id of the one to read, for a caller that does not keep runs apart. */
  readonly run?: string;
  /** The columns whose values tell the runs of a table apart. */
  readonly runColumns?: readonly string[];
  /** Told which columns those are, each time that the rows so far say otherwise. */
  readonly onRunColumns?: (names: readonly string[]) => void;
  /** Fail once the rows show such a column that is not among `runColumns`. */
  readonly refusesMixedRuns?: boolean;
  /** For the output of a running trainer: a line that cannot be read is a warning, and one of other text is not even that. */
  readonly isMixed?: boolean;
  /** Pass over the snapshots of a recorded run, which take longer to read than its numbers. */
  readonly onlyNumbers?: boolean;
  /** Pass over a file whose format holds no facts. */
  readonly onlyFacts?: boolean;
}

/** What the files of one run share, and how the caller wants its steps. */
export class RunContext {
  /** The names of the columns, keys and tags that the caller could have chosen from. */
  readonly names = new Set<string>();
  /** The plugin that the tensors of each tag of an event file belong to. Only a tag's first value need say so. */
  readonly plugins = new Map<string, string>();
  /** The metrics that have a file of their own, and so need not be taken from a summary. */
  readonly curves = new Set<string>();
  /** The last header, for a table that goes on in a new file without one. */
  header: readonly string[] | undefined;

  /** `continuousSteps` makes steps that start over in each epoch run on instead. */
  constructor(readonly continuousSteps = false) {}
}
