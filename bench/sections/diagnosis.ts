// How often `diagnose` is right, on the designs of the tests with seeds that its rules were not tuned on, and what
// watching layers costs. What the rules add to the command is in compare.ts.
import * as tf from '@tensorflow/tfjs';
import { lastValueFrom } from 'rxjs';
import { fromFit } from 'rxjs-metrics/tfjs';
import { BROKEN } from '../../test/support/zoo/broken.js';
import { HEALTHY } from '../../test/support/zoo/healthy.js';
import { cured, findingsOf, hasFault } from '../../test/support/zoo/score.js';
import { chosenRows, headline, printTable, race, ratio, type Row } from '../harness.js';

const SEEDS = [101, 102, 103, 104, 105];

async function accuracy(): Promise<void> {
  const rows = new Map<string, { runs: number; found: number; cured: number }>();
  const mistakes: Row[] = [];
  let alarms = 0;
  for (const seed of SEEDS) {
    for (const [name, design] of Object.entries(HEALTHY)) {
      const [finding] = await findingsOf(design, seed);
      if (finding) mistakes.push({ Design: name, Seed: seed, Mistake: `found ${finding.problem}` });
      alarms += Number(finding !== undefined);
    }
    for (const [name, broken] of Object.entries(BROKEN)) {
      const { problem } = broken;
      const isFound = hasFault(await findingsOf(broken, seed), broken);
      const isCured = (await findingsOf(cured(broken), seed)).every((finding) => finding.problem !== problem);
      const row = rows.get(problem) ?? { runs: 0, found: 0, cured: 0 };
      rows.set(problem, { runs: row.runs + 1, found: row.found + Number(isFound), cured: row.cured + Number(isCured) });
      if (!isFound) mistakes.push({ Design: name, Seed: seed, Mistake: `missed ${problem}` });
    }
  }
  printTable(
    'Broken runs',
    [...rows].map(([problem, { runs, found, cured }]) => ({
      Problem: problem,
      Runs: runs,
      'Found, in its layer': found,
      'Gone after the advice': cured,
    })),
  );
  if (mistakes.length > 0) printTable('Mistakes', mistakes);
  const found = [...rows.values()].reduce((sum, row) => sum + row.found, 0);
  const [broken, healthy] = [BROKEN, HEALTHY].map((designs) => SEEDS.length * Object.keys(designs).length);
  headline(
    '`diagnose` on real models',
    `${found} of ${broken} faults found, ${alarms} false alarms in ${healthy} runs`,
  );
}

const { layers } = tf;

/** The wasm back end cannot train a convolution. */
const NETWORKS = [
  {
    name: 'two convolutions on 12×12',
    backend: 'cpu',
    create: () => [
      layers.conv2d({ inputShape: [12, 12, 1], filters: 4, kernelSize: 3, activation: 'relu' }),
      layers.maxPooling2d({ poolSize: 2 }),
      layers.conv2d({ filters: 8, kernelSize: 3, activation: 'relu' }),
      layers.flatten(),
    ],
  },
  {
    name: 'two dense layers of 256',
    backend: 'wasm',
    create: () => [256, 256].map((units) => layers.dense({ inputShape: [256], units, activation: 'relu' })),
  },
  {
    name: 'one dense layer of 16',
    backend: 'wasm',
    create: () => [layers.dense({ inputShape: [4], units: 16, activation: 'relu' })],
  },
];

async function costOfWatching(): Promise<void> {
  const [steps, batchSize] = [20, 16];
  const rows: Row[] = [];
  for (const { name, backend, create } of NETWORKS) {
    await tf.setBackend(backend);
    const model = tf.sequential({ layers: [...create(), layers.dense({ units: 1 })] });
    model.compile({ optimizer: tf.train.adam(1e-4), loss: 'meanSquaredError' });
    const xs = tf.randomNormal([steps * batchSize, ...(model.inputs[0].shape.slice(1) as number[])]);
    const ys = tf.randomNormal([steps * batchSize, 1]);
    const fit = () => model.fit(xs, ys, { batchSize, verbose: 0 });
    const watch = (watchLayers: true | { every: number }) => () =>
      lastValueFrom(fromFit(model, xs, ys, { batchSize, verbose: 0, watchLayers }));
    const times = await race(
      { fit, again: fit, watched: watch(true), always: watch({ every: 1 }) },
      { rounds: 31, warmUps: 5 },
    );
    rows.push({
      Network: `${name}, ${backend}`,
      'fit, ms a step': (times.fit / steps).toFixed(2),
      'The same again': ratio(times.again / times.fit),
      watchLayers: ratio(times.watched / times.fit),
      'With every: 1': ratio(times.always / times.fit),
    });
  }
  printTable('What watching layers costs', rows);
}

const PARTS = [
  { name: 'accuracy', run: accuracy },
  { name: 'watching', run: costOfWatching },
];
for (const { run } of chosenRows(PARTS)) await run();
