import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readTable } from '../../src/formats/tables/index.js';
import { LogParser } from '../../src/runs/logs/log-parser.js';
import { event, field, float32, record, scalarRecord, trainerState } from '../support/logs.js';

const payload = event(
  3,
  field(1, 'x'),
  field(9, field(1, field(1, 'scalars'))),
  field(8, [8, 1], field(5, float32(2))),
);
const files: Record<string, Buffer> = {
  CSV: Buffer.from('# note\nRun 7\n\nstep,loss,note\r\n1,0.5,"a,\n""b"""\n2,nan,é\nstep,loss,acc\n3,1e-4,NA\n'),
  'UTF-16': Buffer.from('\ufeffsep=;\nepoch;loss\n0;1.234,5\n1;0,25\n', 'utf16le'),
  'aligned columns': Buffer.from('# a b\n1.0  2.0\n3.0  4.0\n'),
  'JSON Lines': Buffer.from('{"seed":1}\n{"iter":1,"lr":{"a":NaN},"mode":"val"}\n{"step":2,"metrics":{"x":"NaN"}}\n'),
  'console text': Buffer.from(
    "Epoch 1/2\n\r1/2 [==>...] - loss: 2\r2/2 [======] - loss: 1\n{'acc': 0.5, 'epoch': 1}\nEpoch [2][5/9] val loss=50% (3 ms)\nloss 4\n",
  ),
  'trainer state': Buffer.from(
    trainerState([
      { step: 1, loss: 2 },
      { step: 2, loss: 1 },
    ]),
  ),
  'event file': Buffer.concat([scalarRecord(1, 0.5), record(payload)]),
};

/** The entries and the fault, which may only be a FormatError. */
function outcome(bytes: Uint8Array, chunkSize = Infinity) {
  const results: unknown[] = [];
  const parser = new LogParser((entry) => results.push(entry));
  try {
    for (let at = 0; at < bytes.length; at += chunkSize) parser.push(bytes.subarray(at, at + chunkSize));
    parser.end();
  } catch (error: any) {
    assert.is(error.name, 'FormatError', `${error.stack}\nfor ${Buffer.from(bytes).toString('hex')}`);
    results.push(error.message);
  }
  return results;
}

function mutants(bytes: Uint8Array): Uint8Array[] {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('",;\t \n\r{}[]#.-09')));
  const edit = fc.tuple(fc.nat(bytes.length), fc.nat(3), fc.array(byte, { maxLength: 2 }));
  const mutated = fc.sample(fc.array(edit, { minLength: 1, maxLength: 4 }), { seed: 3, numRuns: 500 }).map((edits) => {
    const copy = [...bytes];
    for (const [at, removed, added] of edits) copy.splice(at, removed, ...added);
    return Uint8Array.from(copy);
  });
  return [...mutated, ...Array.from(bytes, (_, length) => bytes.subarray(0, length))];
}

for (const [name, bytes] of Object.entries(files)) {
  test(`a mutated or truncated ${name} ends in a result or a FormatError`, async () => {
    assert.ok(outcome(bytes).length > 1 && outcome(bytes).every((result) => typeof result === 'object'));
    for (const mutant of mutants(bytes)) {
      outcome(mutant);
      try {
        for await (const { rows, columns, data } of readTable([mutant])) assert.is(data.length, rows * columns.length);
      } catch (error: any) {
        assert.is(error.name, 'FormatError', error.stack);
      }
    }
  });

  test(`${name} gives the same entries in chunks of any size`, () => {
    for (const size of [1, 2, 7, 13]) assert.equal(outcome(bytes, size), outcome(bytes));
  });
}

test('a mutated event behind a valid checksum ends in a result or a FormatError', () => {
  const faults = mutants(Uint8Array.from(payload)).filter((mutant) => typeof outcome(record(mutant))[0] === 'string');
  assert.ok(faults.length > 0);
});

test('a string of millions of escapes is read like any other', () => {
  const row = `{"step":1,"loss":NaN,"text":"${'\\n'.repeat(4e6)}"}`;
  for (const text of [row, `[\n${row}]`])
    assert.equal(outcome(Buffer.from(text)), [{ step: 1, metrics: { loss: NaN } }]);
});

test.run();
