// Every combination of the shared options, beside a plain reference that keeps all samples.
import fc from 'fast-check';
import { from, tap } from 'rxjs';
import { scanMoments, smoothedMean, windowedMean } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, collect } from '../support/assertions.js';
import { assertAccurate, assertAccurateMean, exactMoments } from '../support/exact.js';
import { check, featureOfEach, flat, layOut, layouts, randomFrom, sizeOf } from '../support/tensors.js';

const weightForm = fc.constantFrom('none', 'number', 'leading', 'samples', 'full', 'broadcast');
const scenario = fc.record({
  seed: fc.nat(),
  featureAxis: fc.constantFrom<any>(-1, 0, 1, [2, 0], [0, 1], 'all', null),
  layout: fc.constantFrom(...layouts),
  weightForm,
  maskForm: weightForm,
  nonFinite: fc.constantFrom('propagate', 'skip'),
  forgetting: fc.constantFrom<any>({}, { window: 1 }, { window: 3 }, { duration: 25 }, { decay: 0.5 }, { decay: 0.25 }),
  resets: fc.boolean(),
  length: fc.constantFrom(3, 9),
});

function makeInputs({ seed, featureAxis, layout, weightForm, maskForm, length }) {
  const random = randomFrom(seed);
  const pick = (choices: number[]) => choices[Math.floor(random() * choices.length)];
  const kept: number[] = featureAxis === 'all' ? [0, 1, 2] : [featureAxis ?? []].flat().map((axis) => (axis + 3) % 3);
  const sampleAxes = [0, 1, 2].filter((axis) => !kept.includes(axis));

  /** Weights in one of their forms, and the weight that each element should get from them. */
  function weigh(form: string, shape: number[], choices: number[]) {
    if (form === 'none') return { given: undefined, each: Array(sizeOf(shape)).fill(1) };
    const axes = {
      number: [],
      leading: sampleAxes.slice(0, 1),
      samples: sampleAxes,
      full: [0, 1, 2],
      broadcast: [0, 2],
    }[form]!;
    const own = form === 'broadcast' ? [shape[0], 1, shape[2]] : axes.map((axis) => shape[axis]);
    const values = Array.from({ length: sizeOf(own) }, () => pick(choices));
    const given = form === 'number' ? values[0] : layOut(values, own, layout);
    return { given, each: featureOfEach(shape, axes).map((place) => values[place]) };
  }

  let time = 0;
  return Array.from({ length: 7 }, (_, index) => {
    // Every axis may have the same length, so that a mix-up of axes goes unnoticed by shape checks.
    const shape = [0, 1, 2].map((axis) => (kept.includes(axis) ? 3 : pick([3, length, length, 1, 0])));
    const values = Array.from({ length: sizeOf(shape) }, () =>
      random() < 0.004 ? pick([NaN, Infinity, -Infinity]) : 1e6 + random(),
    );
    const [weight, mask] = [weigh(weightForm, shape, [0, 0.5, 1, 7]), weigh(maskForm, shape, [0, 1, 1, 2])];
    const samples = featureOfEach(shape, kept).map((feature, at) => ({
      feature,
      value: values[at],
      weight: mask.each[at] && weight.each[at],
    }));
    return {
      tensor: layOut(values, shape, layout),
      weight: weight.given,
      mask: mask.given,
      samples,
      epoch: index >> 2,
      time: (time += pick([0, 5, 20, 25])),
      features: 3 ** kept.length,
    };
  });
}

/** The values of one feature after the last of `inputs`. */
function reference(inputs, feature: number, { nonFinite, forgetting: { window, duration, decay = 1 }, resets }) {
  const now = inputs.at(-1);
  const held = inputs
    .slice(-(window ?? Infinity))
    .filter(({ epoch, time }) => (!resets || epoch === now.epoch) && !(now.time - time >= duration));
  let counted: { value: number; weight: number }[] = [];
  let skipped = 0;
  for (const { samples } of held) {
    const present = samples.filter((sample) => sample.feature === feature && sample.weight > 0);
    const added = present.filter(({ value }) => nonFinite !== 'skip' || Number.isFinite(value));
    skipped += present.length - added.length;
    if (added.length > 0)
      counted = [...counted.map(({ value, weight }) => ({ value, weight: weight * decay })), ...added];
  }
  const values = counted.map(({ value }) => value);
  const weights = counted.map(({ weight }) => weight);
  const sum = (list: number[]) => list.reduce((a, b) => a + b, 0);
  const moments = values.every(Number.isFinite)
    ? exactMoments(values, weights)
    : { count: sum(weights), mean: sum(values), variance: NaN };
  return {
    ...moments,
    skipped,
    min: values.length ? Math.min(...values) : NaN,
    max: values.length ? Math.max(...values) : NaN,
  };
}

function run(setting, create: (options, forgetting) => any) {
  const inputs = makeInputs(setting);
  const clock = { time: 0, now: () => clock.time };
  const { duration } = setting.forgetting;
  const options = {
    select: ({ tensor }) => tensor,
    featureAxis: setting.featureAxis,
    nonFinite: setting.nonFinite,
    weight: setting.weightForm === 'none' ? undefined : ({ weight }) => weight,
    mask: ({ mask }) => mask,
    resetOn: setting.resets ? ({ epoch }) => epoch : undefined,
  };
  const forgetting = duration ? { window: { duration, clock } } : setting.forgetting;
  const outputs = collect<any>(
    from(inputs).pipe(
      tap(({ time }) => (clock.time = time)),
      create(options, forgetting),
    ),
  );
  const expected = (index: number, changes = {}) =>
    Array.from({ length: inputs[0].features }, (_, feature) =>
      reference(inputs.slice(0, index + 1), feature, { ...setting, ...changes }),
    );
  return { inputs, outputs, expected };
}

test('scanMoments agrees with the reference for any axes, layout, weights, mask, window, decay and resets', () =>
  check(scenario, 300, async (setting) => {
    const { outputs, expected } = run(setting, (options, forgetting) => scanMoments({ ...options, ...forgetting }));
    const snapshots = await outputs;
    assert.is(snapshots.length, 7);
    snapshots.forEach((stats, index) => {
      const features = expected(index);
      features.forEach((exact, feature) => {
        const [count, mean, variance, min, max] = ['counts', 'mean', 'variance', 'min', 'max'].map(
          (name) => flat(stats[name])[feature],
        );
        assertAccurate({ mean, variance }, exact, `input ${index}, feature ${feature}`);
        assertClose([count, min, max], [exact.count, exact.min, exact.max], 0);
      });
      assert.is(stats.count, Math.max(...features.map(({ count }) => count)));
      assert.is(
        stats.skipped,
        features.reduce((sum, { skipped }) => sum + skipped, 0),
      );
    });
  }));

test('windowedMean agrees with the reference for any of its options', () =>
  check(
    scenario.filter(({ forgetting }) => forgetting.window || forgetting.duration),
    150,
    async (setting) => {
      const { outputs, expected } = run(setting, (options, { window }) => windowedMean(window, options));
      (await outputs).forEach((means, index) =>
        expected(index).forEach((exact, feature) => assertAccurateMean(flat(means)[feature], exact)),
      );
    },
  ));

test('smoothedMean agrees with the reference, and shows a non-finite value only for its own step', () =>
  check(
    scenario.filter(({ forgetting }) => forgetting.decay),
    150,
    async (setting) => {
      const { inputs, outputs, expected } = run(setting, (options, { decay }) => smoothedMean(decay, options));
      (await outputs).forEach((means, index) =>
        expected(index, { nonFinite: 'skip' }).forEach((exact, feature) => {
          const own = reference([inputs[index]], feature, setting);
          assertAccurateMean(flat(means)[feature], own.count > 0 && !Number.isFinite(own.mean) ? own : exact);
        }),
      );
    },
  ));

test('the window of numbers agrees with the general one, through NaN, Infinity and huge values', () => {
  const value = fc.oneof(
    { weight: 8, arbitrary: fc.integer({ min: -99, max: 99 }) },
    fc.constantFrom(NaN, Infinity, -Infinity, 1e18, 1e308),
  );
  const stream = fc.tuple(
    fc.array(value, { maxLength: 300, size: 'max' }),
    fc.constantFrom(1, 2, 5, 70),
    fc.constantFrom<any>('propagate', 'skip'),
  );
  return check(stream, 60, async ([values, window, nonFinite]) => {
    const hot = await collect(from(values).pipe(windowedMean(window, { nonFinite })));
    const general = await collect(from(values).pipe(scanMoments({ window, nonFinite })));
    general.forEach(({ mean, min, max }, index) => {
      const agrees = Object.is(hot[index], mean) || Math.abs(hot[index] - mean) <= 1e-15 * Math.max(-min, max);
      assert.ok(agrees, `input ${index}: ${hot[index]}, not ${mean}`);
    });
  });
});

test('smoothedMean of plain numbers has the bits of the general path, among gaps, tensors and resets', () => {
  const value = fc.oneof(
    { weight: 12, arbitrary: fc.double({ min: -1e6, max: 1e6, noNaN: true }) },
    fc.constantFrom<any>(NaN, Infinity, 1e308, -1e308, null, [], [1, 2]),
  );
  const stream = fc.tuple(
    fc.array(fc.record({ value, epoch: fc.constantFrom(0, 0, 0, 0, 0, 0, 0, 0, 0, 1) }), {
      maxLength: 60,
      size: 'max',
    }),
    fc.constantFrom(0, 0.3, 0.99),
    fc.constantFrom<any>('propagate', 'skip'),
  );
  return check(stream, 100, async ([inputs, decay, nonFinite]) => {
    const options = { select: ({ value }) => value, resetOn: ({ epoch }) => epoch, featureAxis: null, nonFinite };
    const hot = await collect(from(inputs).pipe(smoothedMean(decay, options)));
    assertClose(hot, await collect(from(inputs).pipe(smoothedMean(decay, { ...options, weight: () => 1 }))), 0);
  });
});

test.run();
