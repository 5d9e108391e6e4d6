import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { moments, serializeStats } from 'rxjs-metrics';
import stringWidth from 'string-width';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { chartLines } from '../../src/cli/plot/chart.js';
import { assertRefusal, commandPath, runCommand } from '../support/command.js';
import { folderWith, until } from '../support/logs.js';
import { hasTmux, NO_TMUX, withTerminal } from '../support/tmux.js';

const log = (length: number, lossAt: (step: number) => number) =>
  `step,loss\n${Array.from({ length }, (_, step) => `${step},${lossAt(step)}\n`).join('')}`;
const falling = (step: number) => 1 + Math.exp(-step / 200);
const plain = (width: number) => ({ width, paint: (text: string) => text });
const rowsOf = (text: string) => text.split('\n').filter((line) => /[┤│]/.test(line));
const assertFits = (text: string, width: number) =>
  assert.equal(
    text.split('\n').filter((line) => stringWidth(line) > width),
    [],
  );

async function plotOf(command: string, path: string, ...flags: string[]) {
  const { status, stdout, stderr } = await runCommand([command, path, '--plot', ...flags]);
  assert.equal([status, stderr], [0, '']);
  return stdout.slice(stdout.lastIndexOf('\n', stdout.indexOf(' by step')));
}

test('a straight line runs from corner to corner, past the ticks of its values', () => {
  const lines = chartLines('loss', [{ label: 'only', points: { x: [0, 2], y: [2, 0] } }], plain(24), 3);
  assert.equal(lines.slice(0, 1).concat(lines.slice(-3)), [
    'loss by step',
    `  └┬────────┬───────┬`,
    '   0        1       2',
    'only',
  ]);
  const cells = lines.slice(1, 4).map((line) => [line[0], line.search(/[⠁-⣿]/) - 3, line.length - 4]);
  // 36 dots across and 12 down: the line leaves the rows at 3.5 and 7.5 of 11.
  assert.equal(cells, [
    ['2', 0, 5],
    ['1', 6, 11],
    ['0', 12, 17],
  ]);
});

test('any values and names fit any width, and nothing in them is obeyed', () => {
  const curve = fc.record({
    label: fc.string({ unit: 'binary', maxLength: 90 }),
    values: fc.array(fc.oneof(fc.double(), fc.constantFrom(NaN, Infinity, 0, 1, 1 + 2 ** -40)), {
      minLength: 1,
      maxLength: 30,
    }),
    stride: fc.constantFrom(0, 1e-3, 1, 1e12),
    divergedAt: fc.option(fc.nat(20), { nil: undefined }),
  });
  const sizes = [fc.integer({ min: 24, max: 130 }), fc.integer({ min: 3, max: 16 })] as const;
  const property = fc.property(fc.array(curve, { minLength: 1, maxLength: 12 }), ...sizes, (given, width, rows) => {
    const curves = given.map(({ values, stride, ...rest }) => ({
      ...rest,
      points: { x: values.map((_, at) => at * stride), y: values },
    }));
    const lines = chartLines(given[0].label, curves, plain(width), rows);
    assertFits(lines.join('\n'), width);
    assert.not.match(lines.join(''), /\p{Cc}/u);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test('one spike among 100,000 steps stands at its step and its height', async () => {
  const root = folderWith({ 'log.csv': log(100_000, (step) => (step === 75_000 ? 3 : falling(step / 100))) });
  const plot = await plotOf('summary', root);
  const [top] = rowsOf(plot);
  const rule = plot.split('\n').find((line) => line.includes('└'))!;
  const share = (top.length - 1 - rule.indexOf('┬')) / (rule.lastIndexOf('┬') - rule.indexOf('┬'));
  assert.match(top, /^ *3 ┤ +[⠁-⣿]+$/);
  assert.ok(Math.abs(share - 0.75) < 0.02, `the spike is at ${share}`);
  assertFits(plot, 80);
});

test('a run that explodes leaves the others readable, and is marked where it left and where it became NaN', async () => {
  const wild = (step: number) => (step < 500 ? falling(step) : step < 600 ? 1e30 : NaN);
  const root = folderWith({ 'calm.csv': log(1000, falling), 'wild.csv': log(1000, wild) });
  const plot = await plotOf('compare', root);
  assert.match(
    plot,
    /a {2}calm\.csv +b {2}wild\.csv\nb: diverged at step 500, ▲ 1e30 at step 500, first NaN at step 600\n/,
  );
  const [faults, top, ...others] = rowsOf(plot);
  assert.match(faults, /^NaN\/∞ ┤ {40,43}b×+$/);
  assert.match(top, /^ +2 ┤.{33,36}▲b$/);
  assert.match(others.at(-1)!, /a$/);
  assert.ok(others.every((row) => /[⠁-⣿]/.test(row)));
});

test('a spike has the letter of its run, also where it crosses another', async () => {
  const root = folderWith({
    'high.csv': log(1000, () => 1.2),
    'low.csv': log(1000, (step) => (step === 700 ? 1.9 : 2 * falling(step) - 1.5)),
  });
  assert.match(rowsOf(await plotOf('compare', root)).join('\n'), /^.{52,56} [⠁-⣿]a$/m);
});

test('in a pipe, letters tell twelve runs apart, and those past twelve are counted', async () => {
  const files = Array.from({ length: 14 }, (_, run) => [`${run}.csv`, log(100, (step) => run + 1 - step / 100)]);
  const plot = await plotOf('compare', folderWith(Object.fromEntries(files)));
  const ends = rowsOf(plot).flatMap((row) => /[a-l]+$/.exec(row.slice(70)) ?? []);
  assert.is(ends.reverse().join(''), 'abcdefghijkl');
  assert.match(plot, /a {2}0\.csv .*\n[^]*l {2}11\.csv[^]*Not drawn: 2 runs of a lower rank\.\n$/);
  assert.not.match(plot, '\x1b');
  assertFits(plot, 80);
});

test('a chart leaves out what a restart went back over', async () => {
  const root = folderWith({ 'log.csv': 'step,loss\n0,3\n1,2\n2,50\n3,60\n2,1.5\n3,1\n' });
  for (const command of ['compare', 'summary']) assert.match(rowsOf(await plotOf(command, root))[0], /^ *3 ┤/);
});

test('flags that cannot go with a chart are refused', async () => {
  const cwd = folderWith({
    'log.csv': log(3, falling),
    'stats.json': serializeStats(moments([1], { featureAxis: null })),
  });
  await assertRefusal(['compare', '.', '--plot', '--json'], { cwd }, '--plot', '--json');
  await assertRefusal(['summary', 'stats.json', '--plot'], { cwd }, '--plot', 'statistics');
  await assertRefusal(['watch', '.', '--terminal', '--port', '1'], { cwd }, '--terminal', '--port');
});

test('watch - --terminal passes on whatever a trainer prints, draws, and ends with it', async () => {
  const input = `starting\n${[3, 2, 1].map((loss, step) => `${JSON.stringify({ step, loss })}\n{broken\n`).join('')}done\n`;
  const { status, stdout } = await runCommand(['watch', '-', '--terminal'], { input });
  assert.equal([status, stdout.slice(0, input.length)], [0, input]);
  assert.match(stdout, /\nloss by step\n *3 ┤[^]*\nstandard input {2}1 at 2\n$/);
});

test('watch - --terminal reads on after the reader of its own output has left', async () => {
  const child = spawn(process.execPath, [commandPath, 'watch', '-', '--terminal']);
  const exited = once(child, 'exit');
  for (const output of [child.stdout, child.stderr]) output.destroy();
  const error = await new Promise((done) =>
    child.stdin.on('error', done).end(`${log(50_000, falling)}1,2,3,4\n`, () => done(undefined)),
  );
  assert.equal([error, await exited], [undefined, [0, null]]);
});

if (!hasTmux) test.skip(NO_TMUX);
else {
  test('in a terminal, watch follows the log and the size, and Ctrl-C leaves the terminal as it was', async () => {
    const root = folderWith({ 'a.csv': log(100, falling), 'b.csv': log(100, () => 1) });
    await withTerminal(root, async ({ type, shows, screen, modes, tmux }) => {
      const before = modes();
      type('echo earlier; node $CLI watch . --terminal');
      await shows(/a {2}b\.csv {2}1 at 99/);
      assert.match(screen('-e'), '\x1b[36m');
      appendFileSync(join(root, 'a.csv'), '100,0.5\n');
      await shows(/a {2}a\.csv {2}0\.5 at 100/);
      for (const [columns, rows] of [
        [120, 40],
        [50, 16],
        [80, 24],
      ]) {
        tmux('resize-window', '-x', String(columns), '-y', String(rows));
        await shows(new RegExp(`^(?=.{${columns - 3}}$) +└[─┬]+$`, 'm'));
      }
      tmux('send-keys', 'C-c');
      await shows(/\n\$\s*$/);
      type('echo status $?; NO_COLOR=1 node $CLI compare . --plot; echo over');
      await shows(/^over$/m);
      assert.is(modes(), before);
      assert.match(screen('-S', '-'), /^earlier\n[^]*^status 130$/m);
      assert.not.match(screen('-e'), '\x1b[');
    });
  });

  test("in a terminal, a trainer's text on both streams stays whole, and it can save itself after Ctrl-C", async () => {
    const trainer = `const fs = require('node:fs');
      let step = 0;
      setInterval(() => (console.log('step ' + step + ' loss ' + 1 / ++step), console.error('note ' + step)), 20);
      process.on('SIGINT', () => setTimeout(() => { console.log('saving'); setTimeout(save, 200); }, 300));
      const save = () => (fs.writeFileSync('checkpoint', ''), console.log('saved at ' + step), process.exit());
      process.stdout.on('error', () => process.exit(1));`;
    const root = folderWith({ 'train.cjs': trainer });
    await withTerminal(root, async ({ type, shows, screen, modes, tmux }) => {
      const before = modes();
      type('node train.cjs | node $CLI watch - --terminal');
      await shows(/standard input .* at (\d{3}|[6-9]\d)/);
      tmux('send-keys', 'C-c');
      await shows(/\n\$\s*$/);
      await until(() => existsSync(join(root, 'checkpoint')));
      const text = screen('-S', '-').replace('^C', '');
      const steps = Number(/^saved at (\d+)$/m.exec(text)![1]);
      assert.equal(
        [text.match(/^step \d+ loss [\d.]+$/gm)!.length, text.match(/^note \d+$/gm)!.length],
        [steps, steps],
      );
      assert.equal([text.match(/loss by step/g)!.length, modes()], [1, before]);
    });
  });
}

test.run();
