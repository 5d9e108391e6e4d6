import { aBoolean, aFunction, aName, type Rules } from '../checks/index.js';
import { tableRules, type TableOptions } from '../formats/table/index.js';

/** How to read a log. `columns` chooses the metrics, in any format; the step and the epoch are always read. */
export interface LogOptions extends TableOptions {
  /** The column that holds the step. By default it is found by its name. */
  readonly step?: string;
  /** Also read the histograms of TensorBoard and Weights & Biases. Default false. */
  readonly histograms?: boolean;
  /** Told of what was passed over, such as a last line that a crash cut off. */
  readonly onWarning?: (message: string) => void;
}

export const logRules: Rules<LogOptions> = { ...tableRules, step: aName, histograms: aBoolean, onWarning: aFunction };

/** What the files of one run share, and how the caller wants its steps. */
export interface RunContext {
  /** For a chart: make steps that start over in each epoch run on instead. */
  readonly continuousSteps?: boolean;
  /** The tags of an event file whose tensors are scalars. Only a tag's first value need say so. */
  readonly scalarTags: Set<string>;
  /** The last header, for a table that goes on in a new file without one. */
  header?: readonly string[];
}
