import { join } from 'node:path';
import { from, map, of, range, Subject, take } from 'rxjs';
import { diagnose, summarizeLayers, type Finding, type LogEntry } from 'rxjs-metrics';
import { readLog } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect } from '../support/assertions.js';
import { sampleFolder } from '../support/samples.js';
import { randomFrom } from '../support/tensors.js';

type Curves = Record<string, (number | undefined)[]>;

function entriesOf(curves: Curves, spacing = 1): LogEntry[] {
  return Array.from(Object.values(curves)[0], (_, place) => {
    const values = Object.entries(curves).filter(([, curve]) => curve[place] !== undefined);
    return { step: spacing * place, metrics: Object.fromEntries(values.map(([name, curve]) => [name, curve[place]!])) };
  });
}

const brief = ({ problem, step, metric, layer }: Finding) => `${problem} ${metric ?? layer} ${step}`;
const foundIn = async (entries: LogEntry[]) => (await collect(from(entries).pipe(diagnose()))).map(brief);
const found = (curves: Curves, spacing?: number) => foundIn(entriesOf(curves, spacing));
const curve = (length: number, valueAt: (step: number) => number) => Array.from({ length }, (_, step) => valueAt(step));

/** Nearly normal, with a standard deviation of 1. */
function noiseFrom(seed: number) {
  const random = randomFrom(seed);
  return () => 2 * (random() + random() + random() - 1.5);
}

const falling = curve(60, (step) => 0.05 + Math.exp(-step / 10));
const turning = curve(60, (step) => 0.5 + ((step - 20) / 30) ** 2);

test('a loss has diverged where it turned non-finite or blew up for good', async () => {
  assert.equal(await found({ loss: [10.8, 3, 2.5, 900, 950] }), ['diverged loss 3']);
  assert.equal(await found({ loss: [1, 10, 100, 1e3, 1e4] }), ['diverged loss 3']);
  assert.equal(await found({ loss: [2, 1, 500, NaN] }), ['diverged loss 2']);
  assert.equal(await found({ loss: [-5, -6, -Infinity] }), ['diverged loss 2']);
  assert.equal(await found({ val_nll: [2, 1, NaN] }), ['diverged val_nll 2']);
  assert.equal(await found({ val_nll: [NaN, NaN] }), ['diverged val_nll 0']);
  assert.equal(await found({ loss: [3, 2, 1], val_nll: [2, NaN, NaN] }), ['diverged val_nll 1']);
  assert.equal(await found({ b_loss: [1, NaN, NaN], a_loss: [1, 1, NaN] }), ['diverged b_loss 1']);
});

test('a loss that gives back its gain and stays there has diverged', async () => {
  const loss = curve(100, (step) => (step < 70 ? 2.5 + 8.3 * Math.exp(-step / 8) : 7.6));
  assert.equal(await found({ loss }), ['diverged loss 70']);
});

test('what only looks like a divergence is healthy', async () => {
  const healthy: Curves[] = [
    { loss: [2, 1], loss_scale: [128, 65536] },
    { loss: [3, 2, 1], best_val_loss: [Infinity, Infinity, 1] },
    { loss: [7, 6, 5, 4, 3, 2, 1], val_loss: [NaN, NaN, 5, NaN, NaN, 2, NaN] },
    { loss: [7, 6, 5, 4, 3, 2], val_loss: [7, NaN, NaN, 4, NaN, NaN] },
    { loss: [3, 2, 1], val_loss: [NaN, NaN, NaN] },
    { loss: [900, 500, 300, 250, 220], kl_loss: [0.001, 1, 50, 150, 160] },
    { recon_loss: [900, 500, 300, 250, 220], kl_loss: [0.001, 1, 50, 150, 160] },
    { loss: [3, 2, NaN, 1.5, 1] },
    { loss: [3, 2, 1.8, 900, 1.5, 1] },
    { loss: [3, 2, 1.5, 1, 0.9, 0.8], val_loss: [3, 4e4, 9e3, 2e3, 1.2, 1] },
    { loss: [0.1, 0.09, 20, 60, 90], episode_reward: [1, 5, 20, 80, 200] },
    { loss: [3, 2, 1], grad_norm: [1, 1e9, NaN] },
  ];
  for (const curves of healthy) assert.equal(await found(curves), [], JSON.stringify(curves));
});

test('overfitting is dated at the lowest validation loss, whatever the trainer calls it', async () => {
  const [{ message }] = await collect(from(entriesOf({ loss: falling, val_loss: turning }, 210)).pipe(diagnose()));
  assert.match(message, /^val_loss: overfitting since step 4,200\. It has risen from 0\.5 to .* Stop early/);
  assert.equal(await found({ 'train/loss': falling, 'eval/loss': turning }), ['overfitting eval/loss 20']);
  assert.equal(await found({ loss: [1, 0.6, 0.4, 0.2, 0.1], eval_loss: [0.7, 0.5, 0.55, 0.65, 0.75] }), [
    'overfitting eval_loss 1',
  ]);
  const phased = falling.flatMap((loss, step) => [
    { step, phase: 'train', metrics: { loss } },
    { step, phase: 'val', metrics: { loss: turning[step] } },
  ]);
  assert.equal(await foundIn(phased), ['overfitting val/loss 20']);
});

test('a gap to the training loss, or one part that turns up, is no overfitting', async () => {
  assert.equal(await found({ loss: falling, val_loss: falling.map((loss) => loss + 0.5) }), []);
  const parts = { 'train/box_loss': falling, 'val/box_loss': turning, 'val/class_loss': falling };
  assert.equal(await found(parts), []);
});

test('a flat loss is not learning, unless it fell before, warms up or was resumed', async () => {
  const noise = noiseFrom(1);
  const flat = curve(300, () => 2.3 + 0.02 * noise());
  assert.equal(await found({ loss: flat }), ['not-learning loss 0']);
  assert.equal(await found({ loss: flat.slice(0, 12) }), ['not-learning loss 0']);
  assert.equal(await found({ loss: flat.map((loss, step) => loss + 0.4 * 0.9 ** step) }), ['not-learning loss 0']);
  assert.equal(await found({ loss: [9, 4, ...flat] }), []);
  assert.equal(await found({ loss: [...flat, ...falling] }), []);
  assert.equal(await found({ loss: flat.map((loss, step) => loss - step / 3000) }), []);
  assert.equal(await found({ loss: flat, lr: curve(300, (step) => step * 1e-8) }), []);
  assert.equal(await foundIn(flat.map((loss, step) => ({ step: 5000 + step, metrics: { loss } }))), []);
});

test('the findings do not depend on the unit of the loss', async () => {
  for (const unit of [1e-9, 1e9]) {
    const scaled = (values: number[]) => values.map((value) => value * unit);
    assert.equal(await found({ loss: scaled([10.8, 3, 2.5, 900, 950]) }), ['diverged loss 3']);
    assert.equal(await found({ loss: scaled(falling), val_loss: scaled(turning) }), ['overfitting val_loss 20']);
    assert.equal(await found({ loss: scaled(curve(20, () => 1)) }), ['not-learning loss 0']);
    assert.equal(await found({ loss: scaled(falling) }), []);
  }
});

test('of 600 noisy runs that learn, under 1 % get a finding', async () => {
  let alarms = 0;
  for (let seed = 0; seed < 600; seed++) {
    const [random, noise] = [randomFrom(seed + 1000), noiseFrom(seed)];
    const length = [8, 30, 200, 2000][seed % 4];
    const [pace, floor, spread] = [length * (0.02 + random() / 2), 0.02 + 0.4 * random(), 0.2 * random()];
    const shift = seed % 3 === 0 ? -2 : 0;
    const learning = () => curve(length, (step) => (floor + Math.exp(-step / pace)) * (1 + spread * noise()) + shift);
    alarms += Math.min(1, (await found({ loss: learning(), val_loss: learning() })).length);
  }
  assert.ok(alarms < 6, `${alarms} alarms`);
});

test('a restart replaces what it went back over', async () => {
  const crashed = entriesOf({ loss: [3, 2, 1.5, NaN] });
  const resumed = entriesOf({ loss: [3, 2, 1.4, 1.2] }).slice(2);
  assert.equal(await foundIn([...crashed, ...resumed]), []);
});

test('a finding comes while the run goes on, once, and the source can be left at it', async () => {
  const log$ = new Subject<LogEntry>();
  const findings: string[] = [];
  log$.pipe(diagnose()).subscribe((finding) => findings.push(brief(finding)));
  for (const entry of entriesOf({ loss: falling, val_loss: turning })) log$.next(entry);
  assert.equal(findings, ['overfitting val_loss 20']);
  log$.complete();
  assert.is(findings.length, 1);

  const endless$ = range(Infinity).pipe(map((step) => ({ step, metrics: { loss: step < 9 ? 1 : NaN } })));
  assert.equal((await collect(endless$.pipe(diagnose(), take(1)))).map(brief), ['diverged loss 9']);
});

test('memory does not follow the steps', () => {
  const log$ = new Subject<LogEntry>();
  log$.pipe(diagnose()).subscribe();
  let step = 0;
  function heapAfter(steps: number): number {
    for (const end = step + steps; step < end; step++) log$.next({ step, metrics: { loss: 1 / (1 + step) } });
    gc!();
    return process.memoryUsage().heapUsed;
  }
  const before = heapAfter(50_000);
  assert.ok(heapAfter(1_000_000) - before < 500_000);
});

test('a loop of your own is diagnosed from plain arrays, and an accepted problem no longer hides its effects', async () => {
  const layers = summarizeLayers({
    hidden: { inputs: [[3, 4000]], activations: Array(32).fill([1, -1, 1]), activation: 'tanh' },
    output: { activations: Array(32).fill([0.3]) },
  });
  const log$ = from([0, 1, 2]).pipe(map((step) => ({ step, metrics: { loss: 1 }, layers })));
  assert.equal((await collect(log$.pipe(diagnose()))).map(brief), ['unscaled-inputs hidden 0']);
  assert.equal((await collect(log$.pipe(diagnose({ ignore: ['unscaled-inputs'] })))).map(brief), [
    'saturated hidden 0',
  ]);
});

test('an overflow after the loss has blown up is not blamed on missing values', async () => {
  const adviceAfter = async (loss: number) => {
    const entries = [1, loss, NaN].map((loss, step) => ({
      step,
      metrics: { loss },
      layers: summarizeLayers({ output: { weights: [1], gradients: [Number.isNaN(loss) ? Infinity : 1] } }),
    }));
    const findings = await collect(from(entries).pipe(diagnose()));
    return findings.find(({ problem }) => problem === 'non-finite').message;
  };
  assert.match(await adviceAfter(1e30), /overflowed after the loss grew to 1\.0e30.*lower the learning rate/);
  assert.match(await adviceAfter(0.9), 'Check the targets for missing values');
});

test('bad options and inputs are refused, with what to do', async () => {
  assertThrows(() => diagnose({ ignore: ['dead' as any] }), 'RangeError', 'diagnose', 'dead-units');
  const failing = (input: any) => of(input).pipe(diagnose());
  await assertFails(failing(0.5), 'TypeError', 'diagnose: input 0', '{loss}');
  await assertFails(failing({ metrics: {} }), 'TypeError', 'step');
  await assertFails(failing({ step: 0, metrics: { loss: [1] } }), 'TypeError', '"loss"', 'readTensors');
  await assertFails(failing({ step: 0, metrics: {}, layers: Promise.resolve() }), 'TypeError', 'await summarizeLayers');
  await assertFails(failing({ step: 0, metrics: {}, layers: { a: { weights: [1] } } }), 'TypeError', 'summarizeLayers');
});

const logs = sampleFolder(test, 'logs');
if (logs) {
  test("of other people's logs, only the one that diverged gets a finding", async () => {
    const findingsIn = async (name: string) => (await collect(readLog(join(logs, name)).pipe(diagnose()))).map(brief);
    for (const name of [
      'deit-style-log.txt',
      'hf-trainer_state.json',
      'keras-csvlogger.csv',
      'lightning-metrics.csv',
      'sb3.monitor.csv',
      'ultralytics-results.csv',
    ]) {
      assert.equal(await findingsIn(name), [], name);
    }
    assert.equal(await findingsIn('lightning-diverged-metrics.csv'), ['diverged train_gen_loss 0']);
  });
}

test('flat records are entries too, at their step or else their index', async () => {
  const losses = [2.3, 1.9, NaN, NaN];
  const foundInRows = async (rows: object[]) => (await collect(from(rows).pipe(diagnose()))).map(brief);
  assert.equal(await foundInRows(losses.map((loss, at) => ({ step: 10 * at, loss }))), ['diverged loss 20']);
  assert.equal(await foundInRows(losses.map((loss) => ({ loss }))), ['diverged loss 2']);
});

test('a run with no loss is not called healthy, but fails with the names that it has', async () => {
  const entries = entriesOf({ objective: [1, NaN, NaN], lr: [1, 1, 1] });
  await assertFails(from(entries).pipe(diagnose()), 'TypeError', 'diagnose', 'only "objective", "lr"');
  assert.equal(await foundIn([]), []);
});

test.run();
