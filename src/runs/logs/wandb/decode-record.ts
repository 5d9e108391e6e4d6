import { PbfReader } from 'pbf';
import { formatError, getField, isObject, setField } from '../../../core/checks/index.js';
import { parseJson } from '../../../formats/text/index.js';
import { BYTES, nextField, readMessage, readString, VARINT } from '../protobuf.js';

// The numbers of the fields that are read, from the client's wandb_internal.proto.
const RECORD = { history: 2, summary: 3, config: 5, metric: 12, run: 17, exit: 18 } as const;
const RUN = { id: 1, config: 4, name: 8 } as const;
const METRIC = { name: 1, pattern: 2, stepMetric: 4 } as const;
const EXIT = { code: 1 } as const;
const LIST = { item: 1 } as const;
const ITEM = { key: 1, nestedKey: 2, json: 16 } as const;

/** What one record of a run's file holds. Most hold none of these. */
interface RunRecord {
  row?: Record<string, unknown>;
  summary?: Record<string, unknown>;
  config?: Record<string, unknown>;
  /** Set where the run starts or is renamed. */
  run?: { id?: string; name?: string };
  metric?: { name: string; stepMetric?: string };
  exitCode?: number;
}

export function decodeRecord(bytes: Uint8Array): RunRecord {
  const pbf = new PbfReader(bytes);
  const record: RunRecord = {};
  try {
    for (let field = nextField(pbf, pbf.length); field; field = nextField(pbf, pbf.length)) {
      if (pbf.type !== BYTES) continue;
      if (field === RECORD.history) record.row = readItems(pbf);
      else if (field === RECORD.summary) record.summary = readItems(pbf, false);
      else if (field === RECORD.metric) record.metric = readMetric(pbf);
      else if (field === RECORD.config) record.config = readItems(pbf);
      else if (field === RECORD.run) readRun(pbf, record);
      else if (field === RECORD.exit) record.exitCode = readExitCode(pbf);
    }
  } catch (error) {
    throw formatError(`expected a record of Weights & Biases, got one that is none (${(error as Error).message})`);
  }
  return record;
}

function readRun(pbf: PbfReader, record: RunRecord): void {
  const run: RunRecord['run'] = (record.run = {});
  readMessage(pbf, (field) => {
    if (pbf.type !== BYTES) return;
    if (field === RUN.config) record.config = readItems(pbf);
    else if (field === RUN.id) run.id = readString(pbf);
    else if (field === RUN.name) run.name = readString(pbf);
  });
}

function readMetric(pbf: PbfReader): RunRecord['metric'] {
  const metric: RunRecord['metric'] = { name: '' };
  readMessage(pbf, (field) => {
    if (pbf.type !== BYTES) return;
    if (field === METRIC.name || field === METRIC.pattern) metric.name = readString(pbf);
    else if (field === METRIC.stepMetric) metric.stepMetric = readString(pbf);
  });
  return metric;
}

function readExitCode(pbf: PbfReader): number {
  let code = 0;
  readMessage(pbf, (field) => {
    if (field === EXIT.code && pbf.type === VARINT) code = pbf.readVarint(true);
  });
  return code;
}

/** Newer clients write a nested value as an item for each of its leaves. In a summary, those are their own copies. */
function readItems(pbf: PbfReader, withNested = true): Record<string, unknown> {
  const items: Record<string, unknown> = {};
  readMessage(pbf, (field) => {
    if (field !== LIST.item || pbf.type !== BYTES) return;
    let key = '';
    const parts: string[] = [];
    let json = 'null';
    readMessage(pbf, (inner) => {
      if (pbf.type !== BYTES) return;
      if (inner === ITEM.key) key = readString(pbf);
      else if (inner === ITEM.nestedKey) parts.push(readString(pbf));
      else if (inner === ITEM.json) json = readString(pbf);
    });
    if (parts.length > 0 && !withNested) return;
    const leaf = parts.pop() ?? key;
    setField(parts.reduce(objectAt, items), leaf, parseJson(json));
  });
  return items;
}

function objectAt(parent: Record<string, unknown>, key: string): Record<string, unknown> {
  if (!isObject(getField(parent, key))) setField(parent, key, {});
  return parent[key] as Record<string, unknown>;
}
