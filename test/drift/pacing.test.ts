// When detectDrift judges: every sample before it leaves the window, and each bucket once.
import { from, map, Subject } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import { detectDrift, earlyStopping, scanDistribution, scanMoments, scanQuantiles } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, collect } from '../support/assertions.js';
import { lastOf } from '../support/splits.js';
import { normalFrom } from '../support/tensors.js';

const normal = normalFrom(31);
const draws = (length: number, mean = 0) => Array.from({ length }, () => mean + normal());
const MINUTE = 60_000;

for (const gather of [scanMoments, scanDistribution, scanQuantiles] as any[]) {
  const reference = await lastOf(draws(2000), gather({ emit: 'last' }));
  const watch = (options?): any => detectDrift(reference, options);
  const against = `against ${reference.kind}`;

  test(`${against}: it judges once a bucket and at the end, unless emit or the window says otherwise`, async () => {
    let fed = 0;
    const judgedAt = (options?) =>
      collect(
        from(draws(250, 9)).pipe(
          map((value, index) => ((fed = index + 1), value)),
          watch(options),
          map(({ drifted }: any) => drifted && fed),
        ),
      );
    assert.equal(await judgedAt(), [100, 200, 250]);
    assert.equal(await judgedAt({ emit: { every: 120 } }), [120, 240, 250]);
    assert.is((await judgedAt({ window: 50 })).length, 250);
  });

  test(`${against}: a window is judged on what it holds, so the first of 40 far batches alarms`, async () => {
    const verdicts: any[] = await collect(
      from(Array(40)).pipe(
        map(() => draws(256, 1000)),
        watch(),
      ),
    );
    assert.equal(
      verdicts.map(({ drifted }) => drifted),
      Array(40).fill(true),
    );
  });

  test(`${against}: the default window is the last 1,000 samples`, async () => {
    const verdicts: any[] = await collect(from([...draws(300, 100), ...draws(1200)]).pipe(watch()));
    assert.is(
      verdicts.findLastIndex(({ scores }) => scores > 0.09),
      11,
    );
  });

  const bursts = [0, 5, 10].flatMap((minute) => draws(50, 100).map((x) => ({ time: minute * MINUTE, x })));
  function judgeBursts(options?): Promise<any[]> {
    let now = 0;
    const window = { duration: MINUTE, buckets: 10, clock: { now: () => now } };
    const inputs$ = from(bursts).pipe(map((input) => ((now = input.time), input)));
    return collect(inputs$.pipe(watch({ select: ({ x }) => x, window, ...options })));
  }

  test(`${against}: bursts five minutes apart raise one alarm each in a window of a minute`, async () => {
    assert.equal(
      (await judgeBursts()).map(({ drifted }) => drifted),
      [true, true, true],
    );
  });

  test(`${against}: a short-lived group is judged before it leaves`, async () => {
    const records = await judgeBursts({ groupBy: ({ time }) => time / MINUTE });
    const alarms = records.map((record) => Object.keys(record).map((group) => [group, record[group].drifted]));
    assert.equal(alarms, [[['0', true]], [['5', true]], [['10', true]]]);
  });

  test(`${against}: a burst is judged after a bucket's time, with no further input`, () => {
    const alarms: unknown[] = [];
    const scheduler = new TestScheduler(assert.equal);
    scheduler.run(() => {
      const inputs$ = new Subject<number[]>();
      const verdicts$ = inputs$.pipe(watch({ window: { duration: MINUTE, buckets: 10 } }));
      verdicts$.subscribe(({ drifted }: any) => alarms.push([scheduler.now(), drifted]));
      scheduler.schedule(() => inputs$.next(draws(50, 100)), 1000);
      scheduler.schedule(() => inputs$.next(draws(50)), 5 * MINUTE);
    });
    assert.equal(alarms, [
      [7000, true],
      [5 * MINUTE + 6000, false],
    ]);
  });

  test(`${against}: each group is judged apart, and once for each of its own buckets`, async () => {
    const inputs = Array.from({ length: 2500 }, (_, at) => ({ site: at % 10, x: normal() + (at % 10 === 3 ? 9 : 0) }));
    const records: any[] = await collect(
      from(inputs).pipe(watch({ select: ({ x }) => x, groupBy: ({ site }) => site, alpha: 1e-6 })),
    );
    const last = records.at(-1);
    assert.equal(
      Object.keys(last).filter((site) => last[site].drifted),
      ['3'],
    );
    // At 100, 200 and the end.
    assert.is(new Set(records.map((record) => record[0])).size, 3);
  });
}

test('by bucket too, a later earlyStopping learns what was selected', async () => {
  const reference: any = await lastOf(draws(200), scanMoments({ emit: 'last' }));
  const scores$ = from(draws(100).map((accuracy) => ({ accuracy }))).pipe(
    detectDrift(reference, { select: 'accuracy' }),
    map(({ scores }: any) => scores),
  );
  await assertFails(scores$.pipe(earlyStopping({ patience: 2 })), 'TypeError', '"accuracy"', 'mode');
});

test.run();
