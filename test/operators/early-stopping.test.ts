import {
  concat,
  EMPTY,
  firstValueFrom,
  from,
  last,
  merge,
  mergeMap,
  of,
  range,
  startWith,
  take,
  tap,
  zip,
  map,
} from 'rxjs';
import { earlyStopping, fromLoop, windowedMean, smoothedMean } from 'rxjs-metrics';
import { serveDashboard } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect } from '../support/assertions.js';

const states = (values: any[], options: any) => collect(from(values).pipe(earlyStopping(options)));
const bests = async (values: any[], options: any) => (await states(values, options)).map(({ best }) => best);

test('it completes with the value that uses up its patience', async () => {
  assert.equal(await states([5, 3, 3, 4, 1], { patience: 2 }), [
    { value: 5, best: 5, bestIndex: 0, improved: true, stopped: false },
    { value: 3, best: 3, bestIndex: 1, improved: true, stopped: false },
    { value: 3, best: 3, bestIndex: 1, improved: false, stopped: false },
    { value: 4, best: 3, bestIndex: 1, improved: false, stopped: true },
  ]);
});

test('an improvement restores all patience', async () => {
  assert.equal(await bests([5, 6, 4, 6, 3, 6, 6, 0], { patience: 2 }), [5, 5, 4, 4, 3, 3, 3]);
});

test('small gains add up until they pass minDelta, in either mode and at either sign', async () => {
  assert.equal(await bests([10, 9.5, 9, 8.5], { patience: 3, minDelta: 1 }), [10, 10, 10, 8.5]);
  assert.equal(await bests([-10, -9.5, -9, -8.5], { patience: 3, minDelta: 1, mode: 'max' }), [-10, -10, -10, -8.5]);
});

test('NaN and the worst infinity never improve, and leave no damage', async () => {
  assert.equal(await bests([NaN, Infinity, 4, NaN, 3], { patience: 3 }), [NaN, NaN, 4, 4, 3]);
  const [last] = await states([-Infinity], { patience: 1, mode: 'max' });
  assert.equal(last, { value: -Infinity, best: NaN, bestIndex: -1, improved: false, stopped: true });
});

test('a missing value uses no patience, and bestIndex counts inputs', async () => {
  const entries = [{}, { val: 2 }, null, { val: null }, { val: 1 }, {}, { val: 1 }, { val: 0 }];
  const all = await states(entries, { patience: 1, select: (entry: any) => entry.val });
  assert.equal(
    all.map(({ bestIndex }) => bestIndex),
    [1, 4, 4],
  );
});

test('each subscriber starts afresh, and stops a synchronous source', async () => {
  let made = 0;
  const states$ = range(1, 1e6).pipe(
    tap(() => made++),
    earlyStopping({ patience: 2 }),
  );
  assert.equal(await collect(states$), await collect(states$));
  assert.is(made, 6);
  assert.equal(await collect(EMPTY.pipe(earlyStopping({ patience: 1 }))), []);
});

test('a tensor of rank 0 is a number, and anything larger is refused', async () => {
  assert.equal(await bests([{ data: [2], shape: [] }, true], { patience: 1 }), [2, 1]);
  await assertFails(states([1, { loss: 1 }], { patience: 1 }), 'TypeError', 'earlyStopping: input 1', 'select');
  await assertFails(states([[1, 2]], { patience: 1 }), 'ShapeError', '[2]');
  await assertFails(of<any>('1').pipe(earlyStopping({ patience: 1 })), 'TypeError', '"1"');
});

const LOSSES = [5, 3, 4, 4, 4, 4, 4];
const newRun = () => fromLoop(LOSSES, (loss) => loss);

test('it stops its run for every subscriber, and those before and after it see the last step', async () => {
  let steps = 0;
  const run$ = fromLoop(LOSSES, (loss) => (steps++, loss));
  const [before, , after] = await Promise.all([
    collect(run$),
    collect(run$.pipe(earlyStopping({ patience: 2 }))),
    collect(run$),
  ]);
  assert.equal([steps, before, after], [4, [5, 3, 4, 4], [5, 3, 4, 4]]);
});

test('a dashboard does not keep a stopped run training', async () => {
  let steps = 0;
  const run$ = fromLoop(LOSSES, (loss) => (steps++, loss));
  const dashboard = await serveDashboard({ loss: run$ }, { port: 0 });
  try {
    await collect(run$.pipe(earlyStopping({ patience: 2 })));
    await collect(run$);
    assert.is(steps, 4);
  } finally {
    await dashboard.close();
  }
});

test('it stops the run even if its subscriber leaves at the last state, or reaches the run twice', async () => {
  const run$ = newRun();
  const twice$ = zip(run$, run$).pipe(map(([loss]) => loss));
  const [seen] = await Promise.all([collect(run$), collect(twice$.pipe(earlyStopping({ patience: 2 }), take(4)))]);
  assert.equal(seen, [5, 3, 4, 4]);
});

test('the run goes on with stopRun: false, and when the subscriber leaves before patience runs out', async () => {
  const run$ = newRun();
  const [seen] = await Promise.all([
    collect(run$),
    collect(run$.pipe(earlyStopping({ patience: 2, stopRun: false }))),
    firstValueFrom(run$.pipe(earlyStopping({ patience: 2 }))),
  ]);
  assert.equal(seen, LOSSES);
});

test('several runs are an error that offers stop(), before any trains', async () => {
  const [first$, second$] = [newRun(), newRun()];
  const both$ = merge(first$, second$);
  await assertFails(both$.pipe(earlyStopping({ patience: 2 })), 'TypeError', 'earlyStopping', 'stopRun', 'stop()');
  assert.equal(await collect(first$), LOSSES);
  assert.is((await collect(merge(newRun(), newRun()).pipe(earlyStopping({ patience: 2, stopRun: false })))).length, 4);
});

test('each run of a sweep is stopped by its own earlyStopping', async () => {
  const runs = [newRun(), newRun()];
  const sweep$ = from(runs).pipe(mergeMap((run$) => run$.pipe(earlyStopping({ patience: 2 }), last())));
  const [first, second] = await Promise.all([...runs.map((run$) => collect(run$)), collect(sweep$)]);
  assert.equal([first.length, second.length], [4, 4]);
});

test('it spares a run that it has left, and one that only its subscriber reaches', async () => {
  const [left$, other$] = [fromLoop(Array(50).keys(), (step) => step), newRun()];
  const judged$ = concat(left$.pipe(take(1)), of(9, 9)).pipe(earlyStopping({ patience: 2 }));
  assert.is((await Promise.all([collect(left$), collect(judged$)]))[0].length, 50);

  const states$ = newRun().pipe(startWith(6), earlyStopping({ patience: 2 }));
  const seen = await collect(states$.pipe(mergeMap(({ value }) => (value === 6 ? other$ : EMPTY))));
  assert.equal(seen, LOSSES);
});

const entriesOf = (name: string, values: number[]) =>
  values.map((value, step) => ({ step, metrics: { [name]: value } }));
const RISING = [0.5, 0.6, 0.7, 0.9];

test('a name gives the direction, and one that tells none asks for a mode', async () => {
  assert.equal(await bests(entriesOf('val_acc', RISING), { patience: 2, select: 'val_acc' }), RISING);
  assert.equal(await bests(entriesOf('val_loss', RISING), { patience: 2, select: 'val_loss' }), [0.5, 0.5, 0.5]);
  assert.equal(await bests([{ f1: 0.5 }, { f1: 0.6 }], { patience: 2, select: 'f1', mode: 'min' }), [0.5, 0.5]);
  assertThrows(() => earlyStopping({ patience: 2, select: 'foo' }), 'TypeError', 'earlyStopping', '"foo"', 'mode');
  assert.equal(await bests(entriesOf('foo', RISING), { patience: 2, select: 'foo', mode: 'max' }), RISING);
});

test('a misspelt metric is an error that lists the names, and a near miss fails at once', async () => {
  const entries = entriesOf('val_acc', RISING);
  const select = (entry: any) => entry.metrics.val_accuracy;
  await assertFails(states(entries, { patience: 2, select }), 'TypeError', 'earlyStopping', '"val_acc"');
  await assertFails(states(entries, { patience: 2, select: 'val_accuracy' }), 'TypeError', 'input 0', '"val_acc"');
});

test('a function that reads a score needs a mode', async () => {
  const select = (entry: any) => entry.metrics.val_acc;
  const entries = entriesOf('val_acc', [0.5, NaN, ...RISING]);
  await assertFails(states(entries, { patience: 3, select }), 'TypeError', 'input 3', '"val_acc"', "mode: 'max'");
  assert.is((await bests(entries, { patience: 3, select, mode: 'max' })).at(-1), 0.9);
  assert.is((await bests(entries, { patience: 3, select, mode: 'min' })).at(-1), 0.5);

  const records = RISING.map((value) => ({ f1: { data: [value], shape: [] } }));
  await assertFails(states(records, { patience: 2, select: (record: any) => record.f1 }), 'TypeError', '"f1"');
});

test('for any other function lower is better, even where one value equals a score', async () => {
  const select = (entry: any) => 1 - entry.metrics.val_acc;
  assert.equal(await bests(entriesOf('val_acc', [0.5, 0.75, 1]), { patience: 1, select }), [0.5, 0.25, 0]);
});

const PHASES = [
  { phase: 'batch', metrics: { loss: 1 } },
  { phase: 'batch', metrics: { loss: 7 } },
  { phase: 'epoch', metrics: { loss: 4 } },
  { phase: 'batch', metrics: { loss: 5 } },
  { phase: 'epoch', metrics: { loss: 3 } },
];
const lossOf = (entry: any) => entry.metrics.loss;

test('it judges epochs, or the phase that it is given, and bestIndex counts all entries', async () => {
  const epochs = await states(PHASES, { patience: 1, select: lossOf });
  assert.equal(
    epochs.map(({ value, bestIndex }) => `${value} at ${bestIndex}`),
    ['4 at 2', '3 at 4'],
  );
  assert.equal(await bests(PHASES, { patience: 9, select: lossOf, phase: 'batch' }), [1, 1, 1]);
});

test('a stream with no entry of the phase is an error, unless its run was stopped', async () => {
  const onlyBatches = PHASES.filter(({ phase }) => phase === 'batch');
  await assertFails(states(onlyBatches, { patience: 1, select: lossOf }), 'TypeError', "phase: 'batch'");
  await assertFails(states(PHASES, { patience: 1, select: lossOf, phase: 'val' }), 'TypeError', '"batch", "epoch"');
  await assertFails(states([{ metrics: {} }], { patience: 1, select: lossOf, phase: 'val' }), 'TypeError', 'leave');

  const run$ = fromLoop(PHASES, (entry) => entry);
  const judged = collect(run$.pipe(earlyStopping({ patience: 1, select: lossOf })));
  run$.subscribe(() => run$.stop());
  assert.equal(await judged, []);
});

test('a metric that has not come yet is no error once earlyStopping has ended the run', async () => {
  const run$ = fromLoop(LOSSES, (loss, step) => ({ step, metrics: step < 6 ? { loss } : { loss, test_loss: 1 } }));
  const [means] = await Promise.all([
    collect(run$.pipe(windowedMean(2, { select: 'test_loss' }))),
    collect(run$.pipe(earlyStopping({ patience: 2, select: 'loss' }))),
  ]);
  assert.equal(means, []);
});

test('bad options throw at the call', () => {
  const call = (options?: any) => () => earlyStopping(options);
  assertThrows(call(), 'TypeError', 'earlyStopping', 'patience');
  assertThrows(call({ patience: 0 }), 'RangeError', 'patience');
  assertThrows(call({ patience: 1, minDelta: -1 }), 'RangeError', 'minDelta');
  assertThrows(call({ patience: 1, mode: 'auto' }), 'RangeError', "'min', 'max'");
  assertThrows(call({ patience: 1, phase: 'batch' }), 'TypeError', 'phase', 'select');
  assertThrows(call({ patience: 1, monitor: 'loss' }), 'TypeError', '"monitor"', 'select');
});

test('a smoothed score asks for the mode too, and a smoothed loss does not', async () => {
  const entries = RISING.map((value) => ({ metrics: { val_acc: value, val_loss: value } }));
  const smoothed = (select: 'val_acc' | 'val_loss') => from(entries).pipe(smoothedMean(0, { select }));
  const bestOf = async (states$) => (await collect<any>(states$)).at(-1).best;
  await assertFails(smoothed('val_acc').pipe(earlyStopping({ patience: 2 })), 'TypeError', '"val_acc"', "mode: 'max'");
  assert.is(await bestOf(smoothed('val_acc').pipe(earlyStopping({ patience: 2, mode: 'max' }))), 0.9);
  assert.is(await bestOf(smoothed('val_loss').pipe(earlyStopping({ patience: 2 }))), 0.5);
});

test('the best value comes with its epoch and step, where the inputs have them', async () => {
  const entries = [3, 1, 2].flatMap((val_loss, epoch) => [
    { phase: 'batch', epoch: 10 + epoch, step: 50 * epoch, metrics: { loss: 1 } },
    { phase: 'epoch', epoch: 10 + epoch, step: 50 * epoch + 49, metrics: { val_loss } },
  ]);
  const last = (await states(entries, { select: 'val_loss', patience: 5 })).at(-1)!;
  assert.equal([last.bestIndex, last.bestEpoch, last.bestStep], [3, 11, 99]);
  const [flat] = await states([{ epoch: 4, loss: 1 }], { select: 'loss', patience: 5 });
  assert.equal([flat.bestEpoch, 'bestStep' in flat], [4, false]);
});

test.run();
