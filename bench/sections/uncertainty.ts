// What an interval and a comparison cost, beside SciPy's bootstrap and a bare `map`.
import { from, lastValueFrom, map, of, type OperatorFunction } from 'rxjs';
import { confidenceInterval, scanClassification, scanComparison, type Classification } from 'rxjs-metrics';
import { checkClose, chosenRows, headline, printTable, race, raceRepeated, ratio, repeating } from '../harness.js';
import { startPython } from '../python.js';
import { random } from '../workloads/data.js';

const CLASSES = 10;

function labelsOf(samples: number): { targets: Int32Array; predictions: Int32Array } {
  const targets = Int32Array.from({ length: samples }, () => CLASSES * random());
  return { targets, predictions: targets.map((target) => (random() < 0.8 ? target : CLASSES * random())) };
}

const classify = (labels: ReturnType<typeof labelsOf>): Promise<Classification> =>
  lastValueFrom(of(labels).pipe(scanClassification({ from: 'labels', classes: CLASSES })));

async function macroF1(): Promise<void> {
  const labels = labelsOf(10_000);
  const [few, many] = [await classify(labels), await classify(labelsOf(1_000_000))];
  const intervalOf = (stats: Classification) => confidenceInterval(stats, { metric: 'f1' });
  const ours = await raceRepeated({ few: repeating(() => intervalOf(few)), many: repeating(() => intervalOf(many)) });
  const row = { '10,000 samples, ms': ours.few.toFixed(1), '1,000,000 samples, ms': ours.many.toFixed(1) };

  const python = startPython('scipy', 'sklearn');
  if (python === undefined) return printTable('The interval of macro F1', [row]);
  const column = (data: Int32Array) => ({ data, shape: [data.length], stride: [1] });
  const scipy = await python.rival({
    tensors: { targets: column(labels.targets), predictions: column(labels.predictions) },
    setup: 'from scipy.stats import bootstrap; from sklearn.metrics import f1_score',
    work: `
      interval = bootstrap((targets, predictions), lambda t, p: f1_score(t, p, average="macro"), paired=True,
        vectorized=False, n_resamples=1000, method="percentile").confidence_interval`,
  });
  const times = await race(
    { scipy: () => scipy.run(1), ours: async () => intervalOf(await classify(labels)) },
    { rounds: 3, warmUps: 0 },
  );
  const { low, high } = intervalOf(few);
  checkClose('The interval', [low, high], await scipy.evaluate('interval'), 0.002);
  python.stop();
  const gain = ratio(times.scipy / times.ours);
  printTable(`The interval of macro F1 (${python.versions})`, [
    { ...row, "SciPy's bootstrap, ms": times.scipy.toFixed(0), 'As fast, with the counting': gain },
  ]);
  headline('The interval of macro F1', `${times.ours.toFixed(0)} ms`, `${gain} as fast as SciPy's bootstrap`);
}

async function comparisons(): Promise<void> {
  const items = Array.from({ length: 100_000 }, () => ({ a: random(), b: random() }));
  type Item = (typeof items)[number];
  const through = (operator: OperatorFunction<Item, unknown>) => () => lastValueFrom(from(items).pipe(operator));
  const emit = { every: 100 };
  const times = await race({
    'A bare `map`': through(map(({ a, b }) => b - a)),
    'By name, `emit: {every: 100}`': through(scanComparison({ a: 'a', b: 'b', emit })),
    'By function, `emit: {every: 100}`': through(scanComparison({ a: ({ a }) => a, b: ({ b }) => b, emit })),
    'Marks, `emit: {every: 100}`': through(scanComparison({ a: ({ a }) => a > 0.3, b: ({ b }) => b > 0.3, emit })),
    'A result for each item': through(scanComparison({ a: 'a', b: 'b' })),
  });
  printTable(
    '`scanComparison`',
    Object.entries(times).map(([name, ms]) => ({
      Work: name,
      'ns an item': ((1e6 * ms) / items.length).toFixed(0),
      'Bare `map`s': ratio(ms / times['A bare `map`']),
    })),
  );
}

const cases = [
  { name: 'scanComparison', run: comparisons },
  { name: 'macro F1', run: macroF1 },
];
for (const { run } of chosenRows(cases)) await run();
