// The means of whole tensors have kernels of their own. A weight of 1 sends the same inputs down the general path.
import { from, map, Subject } from 'rxjs';
import { scanMoments, smoothedMean, windowedMean } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertThrows, collect } from '../support/assertions.js';
import { assertAccurateMean, exactMoments } from '../support/exact.js';
import { dtypes, flat, layOut, layouts, normalFrom, randomFrom, sizeOf } from '../support/tensors.js';

const normal = normalFrom(1);
const random = randomFrom(2);
const pick = <T>(items: readonly T[]) => items[Math.floor(random() * items.length)];
const tensorOf = (shape: number[], draw: () => number, Kind: any, layout = pick(layouts)) =>
  layOut(Array.from({ length: sizeOf(shape) }, draw), shape, layout, Kind);
const meansOf = async (inputs: unknown[], operator: any) => (await collect(from(inputs).pipe(operator))).map(flat);

const means = {
  'windowedMean(1)': (options) => windowedMean(1, options),
  'windowedMean(2)': (options) => windowedMean(2, options),
  'windowedMean(5)': (options) => windowedMean(5, options),
  'smoothedMean(0)': (options) => smoothedMean(0, options),
  'smoothedMean(0.3)': (options) => smoothedMean(0.3, options),
  'smoothedMean(0.9)': (options) => smoothedMean(0.9, options),
  'smoothedMean({halfLife})'(options) {
    let ticks = 0;
    return smoothedMean({ halfLife: 3, clock: { now: () => (++ticks) ** 1.5 } }, options);
  },
};

async function assertAsGeneral(inputs: unknown[], options: object = {}, names = Object.keys(means)) {
  for (const name of names) {
    const general = await meansOf(inputs, means[name]({ ...options, weight: () => 1 }));
    assertClose(await meansOf(inputs, means[name](options)), general, 1e-14, name);
  }
}

const positive = () => 20 + 100 * random();

test('every element type, layout and remainder of a vector gives the means of the general path', async () => {
  for (const [index, Kind] of Object.values(dtypes).entries()) {
    await assertAsGeneral(Array.from({ length: 13 }, () => tensorOf([3, 43 + index], positive, Kind)));
  }
});

test('so does a tensor of several tiles, with a NaN in a later one', async () => {
  for (const Kind of [Float32Array, Float64Array]) {
    const inputs = Array.from({ length: 8 }, () => tensorOf([3, 5463], positive, Kind, 'row-major'));
    inputs[1].data[16_386] = NaN;
    await assertAsGeneral(inputs, {}, ['windowedMean(5)', 'smoothedMean(0.9)']);
  }
});

test('values that are huge or not finite, masks, empty inputs and other element types come and go', async () => {
  const oddValues = [NaN, Infinity, -Infinity, 1.7e308, 3e38];
  for (const Usual of [Float32Array, Float64Array]) {
    const inputs = Array.from({ length: 90 }, (_, step) => {
      // Calm stretches let each oddity leave the window.
      const isOdd = () => step % 30 < 14 && random() < 0.25;
      const odd = isOdd() ? pick(oddValues) : undefined;
      const draw = () => (odd !== undefined && random() < 0.1 ? odd : positive());
      const x = isOdd() ? [] : tensorOf([131], draw, isOdd() ? pick([Float64Array, Uint8Array]) : Usual);
      return { x, mask: isOdd() && !Array.isArray(x) ? tensorOf([131], () => pick([0, 1]), Uint8Array) : undefined };
    });
    for (const nonFinite of ['propagate', 'skip']) {
      for (const emit of ['each', { every: 7 }]) {
        await assertAsGeneral(inputs, { select: ({ x }) => x, mask: ({ mask }) => mask, nonFinite, emit });
      }
    }
  }
});

test('a stream may change its element type for good, and mix single rows with batches', async () => {
  const changing = Array.from({ length: 30 }, (_, step) =>
    tensorOf([140], positive, step < 8 ? Float32Array : Float64Array),
  );
  await assertAsGeneral(changing);
  const batches = Array.from({ length: 40 }, () => tensorOf([140, pick([1, 1, 1, 0, 3])], positive, Float32Array));
  await assertAsGeneral(batches, { featureAxis: 0 });
});

test('a feature that skipped a value goes on as the others do once its weight has caught up', async () => {
  const inputs = Array.from({ length: 80 }, () => tensorOf([130], positive, Float32Array, 'row-major'));
  inputs[0].data[3] = inputs[4].data[70] = NaN;
  await assertAsGeneral(inputs, {}, ['smoothedMean(0)', 'smoothedMean(0.3)']);
});

test('a window of tensors is as accurate as promised, and a spike leaves no trace', async () => {
  for (const Kind of [Float32Array, Float64Array]) {
    for (const window of [3, 256]) {
      const offsets = Array.from({ length: 128 }, () => pick([0, 1, -1e6, 1e13]));
      const inputs = Array.from({ length: 2 * window + 9 }, (_, step) =>
        Kind.from(offsets, (offset) => offset + normal() + (step === 1 ? 1e30 : 0)),
      );
      const found = await meansOf(inputs, windowedMean(window));
      for (const end of [1, 2, window + 2, inputs.length]) {
        for (let element = 0; element < 128; element += 9) {
          const column = inputs.slice(Math.max(0, end - window), end).map((input) => input[element]);
          assertAccurateMean(found[end - 1][element], exactMoments(column), `${Kind.name} at ${end}`);
        }
      }
    }
  }
});

test('a slow decay keeps steps that are below the rounding of the mean', async () => {
  const decay = 1 - 2 ** -12;
  const values = Array.from({ length: 1500 }, (_, step) => 2 ** 40 + (step < 500 ? 0 : 2 ** -5));
  const inputs = values.map((value) => new Float64Array(128).fill(value));
  const [found] = await meansOf(inputs, smoothedMean(decay, { emit: 'last' }));
  const rise = (2 ** -5 * (1 - decay ** 1000)) / (1 - decay ** 1500);
  assert.equal(new Set(found), new Set([2 ** 40 + rise]));
});

test('a large value with a tiny weight keeps its share', async () => {
  for (const length of [2, 128]) {
    const inputs = [1e30, 1].map((value) => new Float64Array(length).fill(value));
    assertClose((await meansOf(inputs, smoothedMean(1e-20)))[1], Array(length).fill(1e10 + 1));
  }
});

test('a constant tensor gives exactly that constant', async () => {
  for (const Kind of [Float32Array, Float64Array]) {
    const constant = Kind.from(
      { length: 136 },
      (_, index) => [5e-324, 1e-310, 1e-40][index] ?? normal() * 10 ** (index % 30),
    );
    for (const operator of [windowedMean(7), windowedMean(49), smoothedMean(0.3), smoothedMean(0.9)]) {
      for (const found of await meansOf(Array(60).fill(constant), operator)) assert.equal(found, [...constant]);
    }
  }
});

for (const [name, mean] of Object.entries<any>({ windowedMean, smoothedMean })) {
  const forgetting = name === 'windowedMean' ? 3 : 0.5;

  test(`${name} with reuseOutput gives the same values, in one buffer for each subscription`, async () => {
    for (const length of [4, 130, 16_400]) {
      const inputs = Array.from({ length: 5 }, () => Float32Array.from({ length }, positive));
      inputs[1][2] = NaN;
      const buffers = new Set<Float64Array>();
      // What a subscriber does to a result must not reach the next one.
      const spoiling = map(({ data }: any) => {
        const copy = data.slice();
        buffers.add(data.fill(-1));
        return [...copy];
      });
      const means$ = from(inputs).pipe(mean(forgetting, { reuseOutput: true }), spoiling);
      const wanted = await meansOf(inputs, mean(forgetting));
      assert.equal([await collect(means$), await collect(means$)], [wanted, wanted]);
      assert.equal(
        Array.from(buffers, ({ buffer }) => buffer.byteLength),
        [8 * length, 8 * length],
      );
    }
  });

  test(`${name} with reuseOutput keeps keys and groups apart, and numbers as numbers`, async () => {
    const record = { a: [1, 2], b: [3, 4], loss: 5 };
    const [first, second] = await collect<any>(from([record, record]).pipe(mean(forgetting, { reuseOutput: true })));
    assert.equal([flat(second.a), flat(second.b), second.loss], [[1, 2], [3, 4], 5]);
    assert.is(first.a.data, second.a.data);

    const options = { reuseOutput: true, groupBy: ([id]) => `group ${id}` };
    const groups = await collect<any>(
      from([
        [1, 2],
        [3, 4],
        [1, 2],
      ]).pipe(mean(forgetting, options)),
    );
    assert.equal(Object.values(groups[2]).map(flat), [
      [1, 2],
      [3, 4],
    ]);
    assert.is(groups[0]['group 1'].data, groups[2]['group 1'].data);
  });

  test(`${name} with reuseOutput shows an epoch's result before the next epoch overwrites it`, async () => {
    const options = { reuseOutput: true, emit: { every: 2 }, resetOn: (input) => input[0] };
    const inputs = [
      [1, 2],
      [3, 4],
      [3, 4],
      [5, 6, 7],
    ];
    const found = await collect(from(inputs).pipe(mean(forgetting, options), map(flat)));
    assert.equal(found, [
      [1, 2],
      [3, 4],
      [5, 6, 7],
    ]);
  });

  test(`${name} with reuseOutput goes on after its buffer was transferred`, () => {
    const source = new Subject();
    const found: number[][] = [];
    source.pipe(mean(forgetting, { reuseOutput: true })).subscribe(({ data }: any) => {
      found.push([...structuredClone(data, { transfer: [data.buffer] })]);
    });
    source.next([1, 2]);
    source.next([1, 2]);
    assert.equal(found, [
      [1, 2],
      [1, 2],
    ]);
  });
}

test('reuseOutput is a boolean, and no option of a statistic that emits snapshots', () => {
  assertThrows(() => windowedMean(2, { reuseOutput: 1 as any }), 'TypeError', 'windowedMean', 'reuseOutput');
  assertThrows(() => scanMoments({ reuseOutput: true } as any), 'TypeError', 'reuseOutput');
});

test.run();
