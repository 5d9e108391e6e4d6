import type { PbfReader } from 'pbf';
import type { HistogramLogEntry } from '../../log-entry.js';
import { decodeEvent, entryOf } from '../events/decode-event.js';
import { eventFraming, payloadReader, startsRecord } from '../events/event-records.js';
import { readPlainScalar } from '../events/plain-scalar.js';
import type { FileReading, Folder, FormatReader, LogFormat } from '../log-format.js';
import { RecordReader } from '../record-reader.js';

const isNamedAsEvents = (name: string): boolean => name.includes('tfevents');
/** What is made of an event file often keeps its name, with another ending. */
const OTHER_ENDING =
  /\.(jsonl?|[ct]sv|txt|log|md|ya?ml|html|png|pdf|np[yz]|pkl|parquet|xlsx|zip|tar|tgz|gz|py|meta(data)?)$/i;
const isEventFile = (name: string): boolean => isNamedAsEvents(name) && !OTHER_ENDING.test(name);
const eventFilesIn = (folder: Folder): string[] => folder.files.filter(isEventFile).sort();

/** PyTorch's `add_hparams` writes into a subfolder that is named for the time. Several are runs of their own. */
function hparamsFoldersIn({ folders }: Folder): string[] {
  const named = folders.filter((name) => /^\d{10}\.\d+$/.test(name));
  return named.length === 1 ? named : [];
}

/** TensorBoard's event files. A run is a folder of them. */
export const tensorBoard: LogFormat = {
  // After a hole, the first record may stand anywhere.
  matches: (head) => (head[0] === 0 ? head.some((_, at) => startsRecord(head, at)) : startsRecord(head, 0)),
  open,
  holdsFacts: true,

  filesOfRun(folder) {
    const own = eventFilesIn(folder);
    if (own.length === 0) return undefined;
    const below = hparamsFoldersIn(folder).flatMap((subfolder) =>
      eventFilesIn(folder.open(subfolder)).map((name) => `${subfolder}/${name}`),
    );
    return [...own, ...below].map((name) => ({ name, role: name }));
  },

  owns: (folder, name) =>
    isNamedAsEvents(name)
      ? folder.files.includes(name) && folder.files.some(isEventFile)
      : folder.files.some(isEventFile) && hparamsFoldersIn(folder).includes(name),
};

function open({ emit, warn, builder, options, run, role }: FileReading): FormatReader {
  const isHparamsFile = role.includes('/');
  let saidFinished = false;
  /** Whether it has so far held only what `add_hparams` writes, which may be into the run's own folder. */
  let holdsResults = false;
  let payload: PbfReader | undefined;
  options.onSitting?.();

  function readEvent(pbf: PbfReader): HistogramLogEntry | undefined {
    const event = decodeEvent(pbf, run.plugins, options.histograms === true);
    if (event.isRestart) options.onPurge?.(event.step);
    if (event.facts) options.onFacts?.(event.facts);
    saidFinished ||= event.facts?.status !== undefined;
    return entryOf(event);
  }

  function record(bytes: Uint8Array, at: number, end: number): void {
    payload = payloadReader(bytes, at, end, payload);
    const entry = readPlainScalar(payload) ?? readEvent(payload);
    if (!entry) return;
    holdsResults = (holdsResults || saidFinished) && entry.step === 0 && !('hp_metric' in entry.metrics);
    // Its results stand at step 0, which would spoil a curve of the same name.
    if (holdsResults && Object.keys(entry.metrics).some((name) => run.names.has(name))) return;
    if (saidFinished && !isHparamsFile) {
      // Lightning writes the end of the session together with its start, before it trains.
      saidFinished = false;
      options.onFacts?.({ status: undefined });
    }
    emit(builder.select(entry));
  }

  return new RecordReader(eventFraming, { record }, warn);
}
