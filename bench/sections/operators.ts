// Every operator beside NumPy and PyTorch doing the same batch's work, on float32 and one thread.
import type { OperatorFunction } from 'rxjs';
import * as metrics from 'rxjs-metrics';
import { checkClose, chosenRows, printTable, raceRepeated, ratio, type Row } from '../harness.js';
import { startPython, type PythonPeer, type PythonRival, type PythonWork } from '../python.js';
import { random, randomNormal, subscribed, type Tensor } from '../workloads/data.js';
import { makeLivedIn } from '../workloads/lived-in.js';

type Program = Omit<PythonWork, 'tensors'>;

interface Case {
  readonly name: string;
  readonly shape: number[];
  readonly operator: (x: Tensor, y: Tensor) => unknown;
  /** Whether it emits every 100 inputs. */
  readonly isPaced?: boolean;
  readonly peer: string;
  readonly NumPy?: Program;
  /** Here `x` and `y` are PyTorch's tensors. */
  readonly PyTorch?: Program;
  /** A value of our latest output, each peer's expression for it, and how near they must be. */
  readonly check: [(output: never) => unknown, string, number];
}

const emit = { every: 100 };
const edges = Array.from({ length: 65 }, (_, index) => index / 8 - 4);
const itself = (output: unknown) => output;
const variance = (stats: metrics.Moments) => stats.variance;
const upperDecile = (stats: metrics.Quantiles) => metrics.quantile(stats, 0.9);
const shares = ({ bins, count }: metrics.Histogram) => ({ data: bins.data.map((weight) => weight / count) });
const evaluating = (x: Tensor, y: Tensor) =>
  metrics.scanClassification({ from: 'logits', predictions: () => x, targets: () => y, emit });

const cases: Case[] = [
  ...[
    { variant: '', options: {}, ring: 'float64' },
    { variant: ', with `reuseOutput`', options: { reuseOutput: true }, ring: 'float64' },
    { variant: ', beside less precision', options: {}, ring: 'float32' },
  ].map(({ variant, options, ring }): Case => ({
    name: `\`windowedMean(20)\` of 100,000 elements${variant}`,
    shape: [100_000],
    operator: () => metrics.windowedMean(20, options),
    peer: `the mean of a ${ring} ring`,
    NumPy: { setup: `ring = np.tile(x.astype(np.${ring}), (20, 1))`, work: 'ring[turn % 20] = x; out = ring.mean(0)' },
    PyTorch: { setup: `ring = x.to(torch.${ring}).repeat(20, 1)`, work: 'ring[turn % 20] = x; out = ring.mean(0)' },
    check: [itself, 'out', 1e-5],
  })),
  {
    name: '`windowedMean(20)` by feature, 256×128',
    shape: [256, 128],
    operator: () => metrics.windowedMean(20, { featureAxis: -1 }),
    peer: '`mean(0)` in float64',
    NumPy: { work: 'out = x.mean(0, dtype=np.float64)' },
    PyTorch: { work: 'out = x.mean(0, dtype=torch.float64)' },
    check: [itself, 'out', 1e-12],
  },
  ...[false, true].map((reuseOutput): Case => ({
    name: '`smoothedMean` of 100,000 elements' + (reuseOutput ? ', with `reuseOutput`' : ''),
    shape: [100_000],
    operator: () => metrics.smoothedMean(0.9, { reuseOutput }),
    peer: 'the update and its debiasing',
    NumPy: {
      setup: 'mean, weight = np.zeros(x.shape), 0.0',
      work: 'mean = 0.9 * mean + 0.1 * x; weight = 0.9 * weight + 0.1; out = mean / weight',
    },
    PyTorch: {
      setup: 'mean, weight = torch.zeros(x.shape, dtype=torch.float64), 0.0',
      work: 'mean.mul_(0.9).add_(x, alpha=0.1); weight = 0.9 * weight + 0.1; out = mean / weight',
    },
    check: [itself, 'out', 1e-5],
  })),
  ...[
    [64, 4096],
    [8, 150_528],
  ].map((shape, isPaced): Case => ({
    name: `Moments, ${shape.join('×')}`,
    shape,
    operator: () => metrics.scanMoments(isPaced ? { emit } : {}),
    isPaced: Boolean(isPaced),
    peer: '`mean` and `var` in float64',
    NumPy: { work: 'mean, out = x.mean(0, dtype=np.float64), x.var(0, dtype=np.float64)' },
    PyTorch: { work: 'd = x.double(); mean = d.mean(0); out = d.sub_(mean).square_().mean(0)' },
    check: [variance, 'out', 1e-10],
  })),
  {
    name: 'Order 4, 4096×128',
    shape: [4096, 128],
    operator: () => metrics.scanMoments({ order: 4 }),
    peer: 'four central moments',
    NumPy: {
      work: 'd = x - x.mean(0, dtype=np.float64); s = d * d; m2, m3, m4 = s.mean(0), (s * d).mean(0), (s * s).mean(0)',
    },
    PyTorch: {
      work: 'd = x.double(); d -= d.mean(0); s = d * d; m2, m3, m4 = s.mean(0), (s * d).mean(0), (s * s).mean(0)',
    },
    check: [(stats: metrics.Moments) => stats.kurtosis, 'm4 / m2**2 - 3', 1e-10],
  },
  {
    name: 'Histogram of 64 bins, a million values pooled',
    shape: [1_000_000],
    operator: () => metrics.scanHistogram({ edges, featureAxis: null }),
    peer: '`histogram`',
    NumPy: { work: 'out = np.histogram(x, 64, (-4, 4))[0]' },
    PyTorch: { work: 'out = torch.histc(x.double(), 64, -4, 4)' },
    check: [shares, 'out / len(x)', 1e-12],
  },
  {
    name: 'Histogram by feature, 4096×32',
    shape: [4096, 32],
    operator: () => metrics.scanHistogram({ edges }),
    peer: '`searchsorted` and `bincount`',
    NumPy: {
      setup: 'edges, starts = np.linspace(-4, 4, 65), np.arange(32) * 66',
      work: "out = np.bincount((np.searchsorted(edges, x, 'right') + starts).ravel(), minlength=32 * 66)",
    },
    PyTorch: {
      setup: 'edges, starts = torch.linspace(-4, 4, 65), torch.arange(32) * 66',
      work: 'out = torch.bincount((torch.bucketize(x, edges, right=True) + starts).ravel(), minlength=32 * 66)',
    },
    check: [shares, 'out.reshape(32, 66)[:, 1:-1] / 4096', 1e-12],
  },
  {
    name: 'Quantiles, a million values pooled',
    shape: [1_000_000],
    operator: () => metrics.scanQuantiles({ featureAxis: null }),
    peer: '`quantile`',
    NumPy: { work: 'out = np.quantile(x, [0.5, 0.9, 0.99])' },
    PyTorch: { setup: 'levels = torch.tensor([0.5, 0.9, 0.99])', work: 'out = torch.quantile(x, levels)' },
    check: [upperDecile, 'out[1]', 0.011],
  },
  {
    name: 'Quantiles by feature, 4096×32',
    shape: [4096, 32],
    operator: () => metrics.scanQuantiles({ emit }),
    isPaced: true,
    peer: '`quantile(axis=0)`',
    NumPy: { work: 'out = np.quantile(x, [0.5, 0.9, 0.99], axis=0)' },
    PyTorch: { setup: 'levels = torch.tensor([0.5, 0.9, 0.99])', work: 'out = torch.quantile(x, levels, dim=0)' },
    check: [upperDecile, 'out[1]', 0.02],
  },
  {
    name: 'Distribution, a million values pooled',
    shape: [1_000_000],
    operator: () => metrics.scanDistribution({ featureAxis: null }),
    peer: '`quantile`',
    NumPy: { work: 'out = np.quantile(x, [0.5, 0.9, 0.99])' },
    PyTorch: { setup: 'levels = torch.tensor([0.5, 0.9, 0.99])', work: 'out = torch.quantile(x, levels)' },
    check: [upperDecile, 'out[1]', 0.001],
  },
  {
    name: 'Covariance, 1024×128',
    shape: [1024, 128],
    operator: () => metrics.scanCovariance({ emit }),
    isPaced: true,
    peer: '`cov`',
    NumPy: { work: 'out = np.cov(x, rowvar=False, bias=True)' },
    PyTorch: { work: 'out = torch.cov(x.double().T, correction=0)' },
    check: [(stats: metrics.Covariance) => stats.covariance, 'out', 1e-12],
  },
  {
    name: '`standardize` of one row of 64',
    shape: [1, 64],
    operator: () => metrics.standardize(metrics.momentsFrom({ mean: Array(64).fill(0.5), std: 2 })),
    peer: '`(x − mean) / std`',
    NumPy: {
      setup: 'mean, std = np.full(64, 0.5, np.float32), np.full(64, 2, np.float32)',
      work: 'out = (x - mean) / std',
    },
    PyTorch: { setup: 'mean, std = torch.full((64,), 0.5), torch.full((64,), 2.0)', work: 'out = (x - mean) / std' },
    check: [itself, 'out', 1e-6],
  },
  {
    name: '`standardizeOnline`, 8×376',
    shape: [8, 376],
    operator: () => metrics.standardizeOnline(),
    peer: 'a running mean and variance, then scaling',
    NumPy: {
      setup: 'mean, m2, count = np.zeros(376), np.zeros(376), 0',
      work: `
      delta = x.mean(0, dtype=np.float64) - mean
      mean = mean + delta * (8 / (count + 8))
      m2 = m2 + x.var(0, dtype=np.float64) * 8 + delta * delta * (count * 8 / (count + 8))
      count += 8
      out = (x - mean) / np.sqrt(m2 / count)`,
    },
    PyTorch: {
      setup: 'mean, m2, count = torch.zeros(376).double(), torch.zeros(376).double(), 0',
      work: `
      d = x.double()
      batch_mean = d.mean(0)
      delta = batch_mean - mean
      mean = mean + delta * (8 / (count + 8))
      m2 = m2 + (d - batch_mean).square_().sum(0) + delta * delta * (count * 8 / (count + 8))
      count += 8
      out = (d - mean) / torch.sqrt(m2 / count)`,
    },
    check: [itself, 'out', 1e-5],
  },
  {
    name: 'Classification with curves, 256×10 logits',
    shape: [256, 10],
    operator: evaluating,
    isPaced: true,
    peer: '`MulticlassAUROC(thresholds=200).update`',
    PyTorch: { setup: 'metric = kinds.MulticlassAUROC(10, thresholds=200)', work: 'metric.update(x, y)' },
    check: [(stats: metrics.Classification) => metrics.classificationMetrics(stats).auroc, 'metric.compute()', 0.01],
  },
  {
    name: 'Classification, 256×1000 logits',
    shape: [256, 1000],
    operator: evaluating,
    isPaced: true,
    peer: '`MulticlassF1Score.update` and `cross_entropy`',
    PyTorch: {
      setup: 'metric = kinds.MulticlassF1Score(1000)',
      work: 'metric.update(x, y); loss = torch.nn.functional.cross_entropy(x, y)',
    },
    check: [(stats: metrics.Classification) => metrics.classificationMetrics(stats).logLoss, 'loss', 1e-5],
  },
];

const TORCH_SETUP = `
import torch, torchmetrics.classification as kinds
torch.set_num_threads(1)
x, y = torch.from_numpy(x), torch.from_numpy(y).long()
`;

/** The Python of each library that can be imported. */
type Peers = Partial<Record<'NumPy' | 'PyTorch', PythonPeer>>;

async function raceCase(peers: Peers, one: Case): Promise<Row> {
  const { name, shape, operator, isPaced, peer, check } = one;
  const x = randomNormal(shape);
  const y = { data: Int32Array.from({ length: shape[0] }, () => random() * shape.at(-1)!), shape: [shape[0]] };
  const rivals = new Map<string, PythonRival>();
  for (const library of ['NumPy', 'PyTorch'] as const) {
    const [python, program] = [peers[library], one[library]];
    if (python === undefined || program === undefined) continue;
    const setup = (library === 'PyTorch' ? TORCH_SETUP : '') + (program.setup ?? '');
    rivals.set(library, await python.rival({ tensors: { x, y }, setup, work: program.work }));
  }

  const ours = subscribed(operator(x, y) as OperatorFunction<Tensor, never>, x);
  // A paced turn is whole rounds of 100 inputs, so that it pays for its snapshots.
  const round = isPaced ? emit.every : 1;
  ours.feed(Math.max(round, 40));
  const times = await raceRepeated<string>({
    ours: (turns) => ours.feed(turns * round),
    ...Object.fromEntries(Array.from(rivals, ([library, { run }]) => [library, run])),
  });

  const row: Row = {
    Work: name + (isPaced ? ' †' : ''),
    'The peer does': peer,
    'µs an input': Number(((times.ours / round) * 1000).toPrecision(3)),
  };
  const [valueOf, expression, tolerance] = check;
  const value = valueOf(ours.latest());
  const values = typeof value === 'number' ? [value] : (value as Tensor).data;
  for (const [library, { evaluate }] of rivals) {
    checkClose(`${name}, beside ${library}`, values, await evaluate(expression), tolerance);
    row[library] = ratio((times[library] * round) / times.ours);
  }
  return row;
}

makeLivedIn();
const peers: Peers = { NumPy: startPython(), PyTorch: startPython('torch', 'torchmetrics') };
try {
  const rows: Row[] = [];
  for (const one of chosenRows(cases)) rows.push(await raceCase(peers, one));
  const versions = (peers.PyTorch ?? peers.NumPy)?.versions ?? 'no peer';
  printTable(`Operators, as a multiple of each peer's speed (${versions}; † with \`emit: {every: 100}\`)`, rows);
} finally {
  for (const python of Object.values(peers)) python?.stop();
}
