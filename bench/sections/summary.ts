// `rxjs-metrics summary` on long logs of each format, as a whole process on files in the page cache. The peer is the
// least that a script must do: split or JSON.parse each line, with no checks and no figures but a sum.
import assert from 'node:assert/strict';
import { appendFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lastValueFrom, map, range } from 'rxjs';
import { writeTensorBoard } from 'rxjs-metrics/node';
import { printTable, race, ratio } from '../harness.js';
import { runCommand, runNode, withScratchFolder } from '../processes.js';

const BLOCK_ROWS = 10_000;

const rowAt = (step: number) => ({
  step,
  epoch: Math.floor(step / 1000),
  loss: Math.random(),
  accuracy: Math.random(),
  grad_norm: 10 * Math.random(),
  lr: 1e-3 / (1 + step),
});

/** The same numbers, as Python's `logging` prints them. */
function printedLine(step: number): string {
  const { epoch, loss, accuracy, grad_norm, lr } = rowAt(step);
  const time = new Date(1.7e12 + 37 * step).toISOString().replace('T', ' ').replace('.', ',').slice(0, -1);
  return `${time} - INFO - epoch ${epoch} step ${step} loss: ${loss}, accuracy: ${accuracy}, grad_norm: ${grad_norm}, lr: ${lr}\n`;
}

function writeText(path: string, rows: number, start: string, rowText: (step: number) => string, end = ''): void {
  writeFileSync(path, start);
  for (let first = 0; first < rows; first += BLOCK_ROWS) {
    appendFileSync(path, Array.from({ length: BLOCK_ROWS }, (_, row) => rowText(first + row)).join(''));
  }
  appendFileSync(path, end);
}

const eachLine = (loss: string): string => `
  let sum = 0;
  require('readline').createInterface(fs.createReadStream(process.argv[1])).on('line', (line) => (sum += ${loss} || 0));`;

const formats = {
  CSV: {
    write: (path: string, rows: number) =>
      writeText(path, rows, `${Object.keys(rowAt(0))}\n`, (step) => `${Object.values(rowAt(step))}\n`),
    script: eachLine("line.split(',').map(Number)[2]"),
  },
  'JSON Lines': {
    write: (path: string, rows: number) => writeText(path, rows, '', (step) => `${JSON.stringify(rowAt(step))}\n`),
    script: eachLine('JSON.parse(line).loss'),
  },
  'console text': {
    write: (path: string, rows: number) => writeText(path, rows, 'Using cuda\n', printedLine),
    script: eachLine('Number(/loss: ([^,]+)/.exec(line)?.[1])'),
  },
  'trainer_state.json': {
    write: (path: string, rows: number) =>
      writeText(
        path,
        rows,
        '{\n  "log_history": [',
        (step) => `${step ? ',' : ''}\n${JSON.stringify(rowAt(step), null, 2)}`,
        '\n]\n}\n',
      ),
    script: "JSON.parse(fs.readFileSync(process.argv[1], 'utf8')).log_history.reduce((sum, row) => sum + row.loss, 0)",
  },
  'event file': {
    write: (path: string, rows: number) => lastValueFrom(range(rows).pipe(map(rowAt), writeTensorBoard(path))),
    script: undefined,
  },
};

const cases = [
  ['CSV', 250_000],
  ['CSV', 1_000_000],
  ['CSV', 4_000_000],
  ['JSON Lines', 1_000_000],
  ['console text', 1_000_000],
  ['trainer_state.json', 1_000_000],
  ['event file', 1_000_000],
] as const;

await withScratchFolder(async (folder) => {
  const table = [];
  let csvTime = NaN;
  for (const [format, rows] of cases) {
    const { write, script } = formats[format];
    const path = join(folder, 'log');
    await write(path, rows);
    let peak = 0;
    const summary = (): void => {
      const { output, megabytes } = runCommand('summary', path, '--json');
      const { count, mean } = JSON.parse(output).loss;
      assert.ok(count === rows && Math.abs(mean - 0.5) < 0.01);
      peak = Math.max(peak, megabytes);
    };
    const bare = (): unknown => script && runNode('-e', script, path);
    const times = await race({ summary, bare }, { rounds: 3, warmUps: 0 });
    if (format === 'CSV' && rows === 1_000_000) csvTime = times.summary;
    table.push({
      format,
      rows: rows.toLocaleString('en'),
      MB: script ? Math.round(statSync(path).size / 1e6) : '',
      s: (times.summary / 1000).toFixed(2),
      'µs a row': ((times.summary * 1000) / rows).toFixed(2),
      'speed beside CSV': rows === 1_000_000 ? ratio(csvTime / times.summary) : '',
      'peak MB': Math.round(peak),
      'time against a bare script': script ? ratio(times.summary / times.bare) : '',
    });
    rmSync(path, { recursive: true });
  }
  printTable('summary: a log of four metrics', table);
});
