import type { PbfReader } from 'pbf';
import { setField } from '../../../core/checks/index.js';
import { fromPythonText } from '../params/param-values.js';
import { BYTES, FIXED64, readMessage, readString, VARINT } from '../protobuf.js';
import type { Params, RunFacts, RunStatus } from '../run-details.js';

// The numbers of the fields that are read, from TensorBoard's hparams protos.
const HPARAMS = { start: 3, end: 4 } as const;
const SESSION_START = { params: 1 } as const;
const SESSION_END = { status: 1 } as const;
const MAP_ENTRY = { key: 1, value: 2 } as const;
const PARAM_VALUE = { number: 2, text: 3, boolean: 4 } as const;
const STATUSES: Readonly<Record<number, RunStatus | undefined>> = { 1: 'finished', 2: 'failed' };

/** Reads the content of the plugin `hparams`, which is the start or the end of a session. */
export function readSession(pbf: PbfReader): RunFacts | undefined {
  let facts: RunFacts | undefined;
  readMessage(pbf, (field) => {
    if (field === HPARAMS.start && pbf.type === BYTES) facts = { params: readParams(pbf) };
    if (field !== HPARAMS.end || pbf.type !== BYTES) return;
    readMessage(pbf, (inner) => {
      if (inner === SESSION_END.status && pbf.type === VARINT) facts = { status: STATUSES[pbf.readVarint()] };
    });
  });
  return facts;
}

function readParams(pbf: PbfReader): Params {
  const params: Params = {};
  readMessage(pbf, (field) => {
    if (field !== SESSION_START.params || pbf.type !== BYTES) return;
    let name = '';
    let value: Params[string] | undefined;
    readMessage(pbf, (inner) => {
      if (inner === MAP_ENTRY.key && pbf.type === BYTES) name = readString(pbf);
      if (inner === MAP_ENTRY.value && pbf.type === BYTES) value = readValue(pbf);
    });
    if (value !== undefined) setField(params, name, value);
  });
  return params;
}

function readValue(pbf: PbfReader): Params[string] | undefined {
  let value: Params[string] | undefined;
  readMessage(pbf, (field) => {
    if (field === PARAM_VALUE.number && pbf.type === FIXED64) value = pbf.readDouble();
    else if (field === PARAM_VALUE.text && pbf.type === BYTES) value = fromPythonText(readString(pbf));
    else if (field === PARAM_VALUE.boolean && pbf.type === VARINT) value = pbf.readBoolean();
  });
  return value;
}
