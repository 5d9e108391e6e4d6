import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { TableReader } from '../../../src/formats/tables/index.js';
import { assertThrows } from '../../support/assertions.js';

/** Reads as a log is read: whole, and again with a pause after each line, which must give the same. */
function read(text: string) {
  const [whole, followed] = [false, true].map((pauses) => {
    const result = { names: '', rows: [] as string[], warnings: [] as string[] };
    const reader = new TableReader(
      {
        columns: (names) => (result.names = names.join()),
        row: (row) => result.rows.push(Array.from({ length: row.width }, (_, column) => row.cell(column)).join()),
      },
      { onWarning: (message) => result.warnings.push(message) },
    );
    for (const [index, line] of text.split('\n').entries()) {
      reader.add(line, index + 1, true);
      if (pauses) reader.pause();
    }
    reader.end();
    return result;
  });
  assert.equal(followed, whole);
  return whole;
}

const damaged: Record<string, [text: string, line: number]> = {
  'a cut-off row joined to the next': ['step,loss\n1,0.5\n2,0.3,0.1\n4,0.25', 3],
  'a joined first row': ['step,loss\n0,0.0,0.1\n1,0.5\n4,0.25', 2],
  'a joined last row': ['step,loss\n1,0.5\n4,0.25\n5,0.6,0.1', 4],
  'a row cut off inside its quotes': ['step,loss\n1,0.5\n2,"tens3,"tensor(0.1)"\n4,0.25', 3],
  'a cut-off row joined to the header': ['step,loss\n1,0.5\n2,0.step,loss\n4,0.25', 3],
  'a cut-off step joined to the header': ['step,loss\n1,0.5\n2step,loss\n4,0.25', 3],
  'a lone cell between whole rows': ['step,loss\n1,0.5\n5625\n4,0.25', 3],
};

for (const [name, [text, line]] of Object.entries(damaged)) {
  test(`${name} is left out of a log, with a warning that names its line`, () => {
    const { names, rows, warnings } = read(text);
    assert.equal([names, rows, warnings.length], ['step,loss', ['1,0.5', '4,0.25'], 1]);
    assert.match(warnings[0], new RegExp(`^line ${line} .* left out`));
  });
}

test('long rows that follow one another are a fault of the table, and so is a last one that may be a decimal comma', () => {
  assertThrows(() => read('a,b\n1,2\n2,0,5\n3,0,5\n4,1'), 'FormatError', /^line 3: expected 2 cells, got 3/);
  assertThrows(() => read('a,b\n1,2\n2,0,5'), 'FormatError', /^line 3: expected 2 cells, got 3/);
});

test('a short row of several cells is read, with a warning if the rows around it are whole', () => {
  const { rows, warnings } = read('r,l,t\n9,90,2.5\n0,3\n12,120,3.5');
  assert.equal([rows.length, warnings.length], [3, 1]);
  assert.match(warnings[0], 'line 3 has only 2 of 3 cells');
});

test('a column that ends before the others is no damage', () => {
  assert.equal(read('a,b\n1,2\n3\n4\n5'), { names: 'a,b', rows: ['1,2', '3', '4', '5'], warnings: [] });
  assert.equal(read('a,b\n1,2\n3').rows, ['1,2', '3']);
});

test("the rows of Caffe's table that have only their iteration are left out", () => {
  const { names, rows, warnings } = read('#Iters Seconds Loss\n0 1 9\n10 2 8\n20 3 7\n30\n40');
  assert.equal([names, rows, warnings.length], ['Iters,Seconds,Loss', ['0,1,9', '10,2,8', '20,3,7'], 2]);
  assert.equal(read('#Iters Loss\n0 9\n30\n40\n50').rows, ['0,9']);
});

test.run();
