import { isObject, setField } from '../../../core/checks/index.js';
import { hasSignature } from '../../../formats/binary/bytes.js';
import { fromJson } from '../../../formats/text/index.js';
import type { HistogramLogEntry, LoggedHistogram } from '../../log-entry.js';
import { EntryBuilder } from '../entry-builder.js';
import { toMilliseconds, type FileReading, type Folder, type FormatReader, type LogFormat } from '../log-format.js';
import { flattenParams } from '../params/param-values.js';
import { RecordReader } from '../record-reader.js';
import { decodeRecord } from '../wandb/decode-record.js';
import { FragmentJoiner, fragmentFraming } from '../wandb/fragments.js';

const DEEPEST_NESTING = 8;
/** What the client keeps beside a run's file. They hold copies of the same run. */
const OWN_FOLDERS = ['files', 'logs', 'tmp'];
/** What the client adds to each row. */
const BOOKKEEPING = ['_timestamp', '_runtime', '_wandb'];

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

function open({ emit, warn, options, run }: FileReading): FormatReader {
  const builder = new EntryBuilder({ ...options, step: options.step ?? '_step' }, run);

  function onRecord(bytes: Uint8Array): void {
    const { history, config, name, exitCode } = decodeRecord(bytes);
    if (name !== undefined) options.onFacts?.(name === '' ? { status: 'running' } : { status: 'running', name });
    if (config) options.onFacts?.({ params: flattenParams({ ...config, _wandb: null }) });
    if (exitCode !== undefined) options.onFacts?.({ status: exitCode === 0 ? 'finished' : 'failed' });
    const entry = history && entryOf(history, builder, options.histograms === true);
    if (entry) emit(entry);
  }

  const joiner = new FragmentJoiner(onRecord);
  const records = new RecordReader(fragmentFraming, joiner, warn);
  return {
    push: (bytes) => records.push(bytes),
    end() {
      records.end(joiner.unfinishedAt);
      if (options.step !== undefined) builder.checkStep();
    },
  };
}

function entryOf(
  row: Record<string, unknown>,
  builder: EntryBuilder,
  withHistograms: boolean,
): HistogramLogEntry | undefined {
  let histograms: Record<string, LoggedHistogram> | undefined;

  function add(name: string, value: unknown, depth: number): void {
    const number = fromJson(value);
    if (typeof number === 'number' || typeof number === 'boolean') builder.number(builder.field(name), Number(number));
    if (!isObject(value)) return;
    // An object with a type is a histogram, an image or a table, whose own numbers are no metrics.
    if (value._type === undefined && depth < DEEPEST_NESTING) {
      for (const key of Object.keys(value)) add(`${name}/${key}`, value[key], depth + 1);
    }
    const histogram = withHistograms && value._type === 'histogram' && histogramOf(value);
    if (histogram && builder.field(name).isWanted) setField((histograms ??= {}), name, histogram);
  }

  for (const name of Object.keys(row)) if (!BOOKKEEPING.includes(name)) add(name, row[name], 0);
  const entry = builder.finish();
  if (!entry || (!histograms && Object.keys(entry.metrics).length === 0)) return undefined;
  const timed = typeof row._timestamp === 'number' ? { ...entry, time: toMilliseconds(row._timestamp) } : entry;
  return histograms ? { ...timed, histograms } : timed;
}

const isNumbers = (list: unknown): list is number[] => Array.isArray(list) && list.every(Number.isFinite);

function histogramOf({ bins: edges, values: counts }: Record<string, unknown>): LoggedHistogram | undefined {
  return isNumbers(edges) && isNumbers(counts) && edges.length === counts.length + 1 ? { edges, counts } : undefined;
}
