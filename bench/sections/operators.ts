// Every operator beside its fastest peer doing the same batch's work, on float32 and one thread.
import type { OperatorFunction } from 'rxjs';
import * as metrics from 'rxjs-metrics';
import { checkClose, chosenRows, printTable, raceRepeated, ratio, type Row } from '../harness.js';
import { startPython, type PythonPeer } from '../python.js';
import { random, randomNormal, subscribed, type Tensor } from '../workloads/data.js';
import { makeLivedIn } from '../workloads/lived-in.js';

interface Case {
  readonly name: string;
  readonly shape: number[];
  readonly operator: (x: Tensor, y: Tensor) => unknown;
  /** Whether it emits every 100 inputs. */
  readonly isPaced?: boolean;
  readonly peer: string;
  readonly setup?: string;
  readonly work: string;
  /** A figure of our latest output, the peer's expression for it, and how near they must be. */
  readonly check: [(output: never) => unknown, string, number];
  readonly aim: number;
}

const emit = { every: 100 };
const edges = Array.from({ length: 65 }, (_, index) => index / 8 - 4);
const itself = (output: unknown) => output;
const variance = (stats: metrics.Moments) => stats.variance;
const upperDecile = (stats: metrics.Quantiles) => metrics.quantile(stats, 0.9);
const shares = ({ bins, count }: metrics.Histogram) => ({ data: bins.data.map((weight) => weight / count) });
const evaluating = (x: Tensor, y: Tensor) =>
  metrics.scanClassification({ from: 'logits', predictions: () => x, targets: () => y, emit });

const numpyCases: Case[] = [
  {
    name: '`windowedMean(20)` of 100,000 elements',
    shape: [100_000],
    operator: () => metrics.windowedMean(20),
    peer: 'the mean of a ring of 20',
    setup: 'ring = np.tile(x, (20, 1))',
    work: 'ring[turn % 20] = x; out = ring.mean(0)',
    check: [itself, 'out', 1e-5],
    aim: 1.5,
  },
  {
    name: '`windowedMean(20)` by feature, 256×128',
    shape: [256, 128],
    operator: () => metrics.windowedMean(20, { featureAxis: -1 }),
    peer: '`mean(0)` in float64',
    work: 'out = x.mean(0, dtype=np.float64)',
    check: [itself, 'out', 1e-12],
    aim: 1,
  },
  {
    name: '`smoothedMean` of 100,000 elements',
    shape: [100_000],
    operator: () => metrics.smoothedMean(0.9),
    peer: 'the update and its debiasing',
    setup: 'mean, weight = np.zeros(x.shape), 0.0',
    work: 'mean = 0.9 * mean + 0.1 * x; weight = 0.9 * weight + 0.1; out = mean / weight',
    check: [itself, 'out', 1e-5],
    aim: 0.6,
  },
  ...[
    [64, 4096],
    [8, 150_528],
  ].map((shape, isPaced): Case => ({
    name: `Moments, ${shape.join('×')}`,
    shape,
    operator: () => metrics.scanMoments(isPaced ? { emit } : {}),
    isPaced: Boolean(isPaced),
    peer: '`mean` and `var` in float64',
    work: 'mean, out = x.mean(0, dtype=np.float64), x.var(0, dtype=np.float64)',
    check: [variance, 'out', 1e-10],
    aim: 2,
  })),
  {
    name: 'Order 4, 4096×128',
    shape: [4096, 128],
    operator: () => metrics.scanMoments({ order: 4 }),
    peer: 'four central moments',
    work: 'd = x - x.mean(0, dtype=np.float64); s = d * d; m2, m3, m4 = s.mean(0), (s * d).mean(0), (s * s).mean(0)',
    check: [(stats: metrics.Moments) => stats.kurtosis, 'm4 / m2**2 - 3', 1e-10],
    aim: 5,
  },
  {
    name: 'Histogram of 64 bins, a million values pooled',
    shape: [1_000_000],
    operator: () => metrics.scanHistogram({ edges, featureAxis: null }),
    peer: '`histogram`',
    work: 'out = np.histogram(x, 64, (-4, 4))[0]',
    check: [shares, 'out / x.size', 1e-12],
    aim: 1.3,
  },
  {
    name: 'Histogram by feature, 4096×32',
    shape: [4096, 32],
    operator: () => metrics.scanHistogram({ edges }),
    peer: '`searchsorted` and `bincount`',
    setup: 'edges, starts = np.linspace(-4, 4, 65), np.arange(32) * 66',
    work: "out = np.bincount((np.searchsorted(edges, x, 'right') + starts).ravel(), minlength=32 * 66)",
    check: [shares, 'out.reshape(32, 66)[:, 1:-1] / 4096', 1e-12],
    aim: 5,
  },
  {
    name: 'Quantiles, a million values pooled',
    shape: [1_000_000],
    operator: () => metrics.scanQuantiles({ featureAxis: null }),
    peer: '`quantile`',
    work: 'out = np.quantile(x, [0.5, 0.9, 0.99])',
    check: [upperDecile, 'out[1]', 0.011],
    aim: 3,
  },
  {
    name: 'Quantiles by feature, 4096×32',
    shape: [4096, 32],
    operator: () => metrics.scanQuantiles({ emit }),
    isPaced: true,
    peer: '`quantile(axis=0)`',
    work: 'out = np.quantile(x, [0.5, 0.9, 0.99], axis=0)',
    check: [upperDecile, 'out[1]', 0.02],
    aim: 3,
  },
  {
    name: 'Distribution, a million values pooled',
    shape: [1_000_000],
    operator: () => metrics.scanDistribution({ featureAxis: null }),
    peer: '`quantile`',
    work: 'out = np.quantile(x, [0.5, 0.9, 0.99])',
    check: [upperDecile, 'out[1]', 0.001],
    aim: 2,
  },
  {
    name: 'Covariance, 1024×128',
    shape: [1024, 128],
    operator: () => metrics.scanCovariance({ emit }),
    isPaced: true,
    peer: '`cov`',
    work: 'out = np.cov(x, rowvar=False, bias=True)',
    check: [(stats: metrics.Covariance) => stats.covariance, 'out', 1e-12],
    aim: 0.6,
  },
  {
    name: '`standardize` of one row of 64',
    shape: [1, 64],
    operator: () => metrics.standardize(metrics.momentsFrom({ mean: Array(64).fill(0.5), std: 2 })),
    peer: '`(x − mean) / std`',
    setup: 'mean, std = np.full(64, 0.5, np.float32), np.full(64, 2, np.float32)',
    work: 'out = (x - mean) / std',
    check: [itself, 'out', 1e-6],
    aim: 1.2,
  },
  {
    name: '`standardizeOnline`, 8×376',
    shape: [8, 376],
    operator: () => metrics.standardizeOnline(),
    peer: 'a running mean and variance, then scaling',
    setup: 'mean, m2, count = np.zeros(376), np.zeros(376), 0',
    work: `
      delta = x.mean(0, dtype=np.float64) - mean
      mean = mean + delta * (8 / (count + 8))
      m2 = m2 + x.var(0, dtype=np.float64) * 8 + delta * delta * (count * 8 / (count + 8))
      count += 8
      out = (x - mean) / np.sqrt(m2 / count)`,
    check: [itself, 'out', 1e-5],
    aim: 1.5,
  },
];

const TORCH = `
      import torch, torchmetrics.classification as kinds
      torch.set_num_threads(1)
      logits, targets = torch.from_numpy(x), torch.from_numpy(y).long()`;

const torchCases: Case[] = [
  {
    name: 'Classification with curves, 256×10 logits',
    shape: [256, 10],
    operator: evaluating,
    isPaced: true,
    peer: '`MulticlassAUROC(thresholds=200).update`',
    setup: `${TORCH}; metric = kinds.MulticlassAUROC(10, thresholds=200)`,
    work: 'metric.update(logits, targets)',
    check: [(stats: metrics.Classification) => metrics.classificationMetrics(stats).auroc, 'metric.compute()', 0.01],
    aim: 10,
  },
  {
    name: 'Classification, 256×1000 logits',
    shape: [256, 1000],
    operator: evaluating,
    isPaced: true,
    peer: '`MulticlassF1Score.update` and `cross_entropy`',
    setup: `${TORCH}; metric = kinds.MulticlassF1Score(1000)`,
    work: 'metric.update(logits, targets); loss = torch.nn.functional.cross_entropy(logits, targets)',
    check: [(stats: metrics.Classification) => metrics.classificationMetrics(stats).logLoss, 'loss', 1e-5],
    aim: 1,
  },
];

async function raceCase(
  python: PythonPeer,
  { name, shape, operator, isPaced, peer, setup, work, check, aim }: Case,
): Promise<Row> {
  const x = randomNormal(shape);
  const y = { data: Int32Array.from({ length: shape[0] }, () => random() * shape.at(-1)!), shape: [shape[0]] };
  const ours = subscribed(operator(x, y) as OperatorFunction<Tensor, never>, x);
  const rival = await python.rival({ tensors: { x, y }, setup, work });
  // A paced turn is whole rounds of 100 inputs, so that it pays for its snapshots.
  const round = isPaced ? emit.every : 1;
  ours.feed(Math.max(round, 40));
  const times = await raceRepeated({ ours: (turns) => ours.feed(turns * round), peer: rival.run });

  const [figureOf, expression, tolerance] = check;
  const figure = figureOf(ours.latest());
  checkClose(
    name,
    typeof figure === 'number' ? [figure] : (figure as Tensor).data,
    await rival.evaluate(expression),
    tolerance,
  );
  return {
    Work: name + (isPaced ? ' †' : ''),
    'The peer does': peer,
    'µs an input': Number(((times.ours / round) * 1000).toPrecision(3)),
    'Speed, of the peer': ratio((times.peer * round) / times.ours),
    Aim: `${aim}×`,
  };
}

makeLivedIn();
for (const [cases, modules] of [
  [numpyCases, []],
  [torchCases, ['torch', 'torchmetrics']],
] as [Case[], string[]][]) {
  const python = chosenRows(cases).length > 0 && startPython(...modules);
  if (!python) continue;
  try {
    const rows: Row[] = [];
    for (const one of chosenRows(cases)) rows.push(await raceCase(python, one));
    printTable(`Operators beside ${python.versions} († with \`emit: {every: 100}\`)`, rows);
  } finally {
    python.stop();
  }
}
