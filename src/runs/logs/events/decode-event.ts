import { PbfReader } from 'pbf';
import { formatError, setField } from '../../../core/checks/index.js';
import type { HistogramLogEntry, LoggedHistogram } from '../../log-entry.js';
import { BYTES, FIXED32, FIXED64, messageEnd, nextField, readMessage, readString, VARINT } from '../protobuf.js';
import { mergeFacts, type RunFacts } from '../run-details.js';
import { toMilliseconds } from '../log-format.js';
import { readSession } from './decode-hparams.js';
import { readElements, readHistogram, readHistogramTensor } from './decode-tensor.js';
import { readTag } from './read-tag.js';

// The numbers of the fields that are read, from TensorBoard's event and summary protos.
export const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5, sessionLog: 7 } as const;
export const SUMMARY = { value: 1 } as const;
export const VALUE = { tag: 1, simpleValue: 2, histogram: 5, tensor: 8, metadata: 9 } as const;
const SESSION_LOG = { status: 1 } as const;
const METADATA = { pluginData: 1, dataClass: 4 } as const;
const PLUGIN_DATA = { pluginName: 1, content: 2 } as const;
const SCALAR_CLASS = 1;
const SESSION_STARTS = 1;

/** What one event holds. */
interface DecodedEvent {
  step: number;
  seconds: number;
  metrics: Record<string, number> | undefined;
  histograms: Record<string, LoggedHistogram> | undefined;
  facts: RunFacts | undefined;
  /** Whether the run starts again at `step`, which takes back what it had logged from there on. */
  isRestart: boolean;
}

/** `plugins` gains the plugin of each tag that the event declares. */
export function decodeEvent(pbf: PbfReader, plugins: Map<string, string>, withHistograms: boolean): DecodedEvent {
  const event: DecodedEvent = {
    step: 0,
    seconds: NaN,
    metrics: undefined,
    histograms: undefined,
    facts: undefined,
    isRestart: false,
  };
  try {
    for (let field = nextField(pbf, pbf.length); field; field = nextField(pbf, pbf.length)) {
      if (field === EVENT.wallTime && pbf.type === FIXED64) event.seconds = pbf.readDouble();
      else if (field === EVENT.step && pbf.type === VARINT) event.step = pbf.readVarint(true);
      else if (field === EVENT.summary && pbf.type === BYTES) readSummary(pbf, event, plugins, withHistograms);
      else if (field === EVENT.sessionLog && pbf.type === BYTES) event.isRestart = startsSession(pbf);
    }
  } catch (error) {
    throw formatError(`expected a TensorBoard event, got a record that is none (${(error as Error).message})`);
  }
  return event;
}

/** `undefined` for an event with neither a scalar nor a histogram. */
export function entryOf({ step, seconds, metrics, histograms }: DecodedEvent): HistogramLogEntry | undefined {
  if (!metrics && !histograms) return undefined;
  const entry = Number.isFinite(seconds)
    ? { step, time: toMilliseconds(seconds), metrics: metrics ?? {} }
    : { step, metrics: metrics ?? {} };
  return histograms ? { ...entry, histograms } : entry;
}

function startsSession(pbf: PbfReader): boolean {
  let status = 0;
  readMessage(pbf, (field) => {
    if (field === SESSION_LOG.status && pbf.type === VARINT) status = pbf.readVarint();
  });
  return status === SESSION_STARTS;
}

function readSummary(pbf: PbfReader, event: DecodedEvent, plugins: Map<string, string>, withHistograms: boolean): void {
  for (let end = messageEnd(pbf), field = nextField(pbf, end); field; field = nextField(pbf, end)) {
    if (field === SUMMARY.value && pbf.type === BYTES) readValue(pbf, event, plugins, withHistograms);
  }
}

function readValue(pbf: PbfReader, event: DecodedEvent, plugins: Map<string, string>, withHistograms: boolean): void {
  let tag = '';
  let scalar: number | undefined;
  let histogram: LoggedHistogram | undefined;
  let plugin: string | undefined;
  // What a tensor means is told by the metadata, which may come after it.
  let tensorStart: number | undefined;
  for (let end = messageEnd(pbf), field = nextField(pbf, end); field; field = nextField(pbf, end)) {
    if (field === VALUE.simpleValue && pbf.type === FIXED32) scalar = pbf.readFloat();
    else if (pbf.type !== BYTES) continue;
    else if (field === VALUE.tag) tag = readTag(pbf);
    else if (field === VALUE.tensor) tensorStart = pbf.pos;
    else if (field === VALUE.metadata) plugin = readPlugin(pbf, event);
    else if (field === VALUE.histogram && withHistograms) histogram = readHistogram(pbf);
  }
  if (plugin === 'scalars' || plugin === 'histograms') plugins.set(tag, plugin);
  if (tensorStart !== undefined) {
    const tensor = new PbfReader(pbf.buf.subarray(tensorStart, pbf.pos));
    if (plugins.get(tag) === 'scalars') scalar ??= readElements(tensor, 1)?.[0];
    else if (plugins.get(tag) === 'histograms' && withHistograms) histogram = readHistogramTensor(tensor);
  }
  if (scalar !== undefined) setField((event.metrics ??= {}), tag, scalar);
  if (histogram) setField((event.histograms ??= {}), tag, histogram);
}

/** The name of the plugin that a value's metadata declares. The plugin `hparams` has all its data there. */
function readPlugin(pbf: PbfReader, event: DecodedEvent): string {
  let plugin = '';
  let dataClass = 0;
  let contentStart: number | undefined;
  readMessage(pbf, (field) => {
    if (field === METADATA.dataClass && pbf.type === VARINT) dataClass = pbf.readVarint();
    if (field !== METADATA.pluginData || pbf.type !== BYTES) return;
    readMessage(pbf, (inner) => {
      if (inner === PLUGIN_DATA.pluginName && pbf.type === BYTES) plugin = readString(pbf);
      if (inner === PLUGIN_DATA.content && pbf.type === BYTES) contentStart = pbf.pos;
    });
  });
  if (plugin === 'hparams' && contentStart !== undefined) {
    const facts = readSession(new PbfReader(pbf.buf.subarray(contentStart, pbf.pos)));
    if (facts) event.facts = mergeFacts(event.facts ?? {}, facts);
  }
  return dataClass === SCALAR_CLASS ? 'scalars' : plugin;
}
