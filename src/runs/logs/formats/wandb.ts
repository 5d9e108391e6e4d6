import { hasSignature } from '../../../formats/binary/bytes.js';
import type { FileReading, Folder, FormatReader, LogFormat } from '../log-format.js';
import { flattenParams } from '../params/param-values.js';
import { RecordReader } from '../record-reader.js';
import { decodeRecord } from '../wandb/decode-record.js';
import { FragmentJoiner, fragmentFraming } from '../wandb/fragments.js';
import { History } from '../wandb/history.js';

/** What the client keeps beside a run's file. They hold copies of the same run. */
const OWN_FOLDERS = ['files', 'logs', 'tmp'];

function runFileIn(folder: Folder): string | undefined {
  const names = folder.files.filter((name) => name.endsWith('.wandb'));
  return names.length === 1 ? names[0] : undefined;
}

/** The local file of a run of Weights & Biases. A run is that file, or its folder. */
export const wandb: LogFormat = {
  matches: (head) => hasSignature(head, ':W&B'),
  open,
  holdsFacts: true,
  filesOfRun(folder) {
    const name = runFileIn(folder);
    return name === undefined ? undefined : [{ name, role: name }];
  },
  owns(folder, name) {
    if (name.endsWith('.wandb')) return name === runFileIn(folder);
    return OWN_FOLDERS.includes(name) && runFileIn(folder) !== undefined;
  },
};

function open(reading: FileReading): FormatReader {
  const { onFacts } = reading.options;
  const history = new History(reading);
  let config: Record<string, unknown> = {};

  /** An update replaces all that was under its key. */
  function updateConfig(update: Record<string, unknown>): void {
    const removedParams = Object.keys(flattenParams(config));
    config = { ...config, ...update, _wandb: null };
    onFacts?.({ params: flattenParams(config), removedParams });
  }

  function onRecord(bytes: Uint8Array): void {
    const { row, summary, config: update, run, metric, exitCode } = decodeRecord(bytes);
    if (run) onFacts?.({ status: 'running', ...run });
    if (update) updateConfig(update);
    if (metric?.stepMetric) history.define(metric.name, metric.stepMetric);
    if (row) history.addRow(row);
    if (summary) history.addSummary(summary);
    if (exitCode !== undefined) onFacts?.({ status: exitCode === 0 ? 'finished' : 'failed' });
  }

  const joiner = new FragmentJoiner(onRecord);
  const records = new RecordReader(fragmentFraming, joiner, reading.warn);
  return {
    push: (bytes) => records.push(bytes),
    end() {
      records.end(joiner.unfinishedAt);
      history.end();
    },
  };
}
