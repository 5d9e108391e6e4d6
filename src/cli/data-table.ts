import { basename } from 'node:path';
import { isNamedAsLog } from '../runs/disk/log-probe.js';
import { isTrainingMetric } from '../runs/metric-names.js';
import type { LoggedRun } from '../runs/logged-run.js';

/** Whether what was read as a log is a table of data: it has no step, no log's name, and no loss or accuracy. */
export const isDataTable = ({ parts }: LoggedRun, metrics: readonly string[]): boolean =>
  !metrics.some(isTrainingMetric) &&
  [...parts.keys()].every(
    ({ isCounted, key, source }) => isCounted && key === '' && !isNamedAsLog(basename(source.place.path)),
  );
