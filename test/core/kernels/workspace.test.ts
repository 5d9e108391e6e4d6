import { moments, standardScaler } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

// The real kernels, behind a count of their calls. The tests run in order, as the library starts them only once.
const calls: Record<string, number> = {};
const results: Record<string, unknown> = {};
const memories: WebAssembly.Memory[] = [];
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, [module, imports]) {
    memories.push(imports.env.memory);
    const counted = Object.entries(new Instance(module, imports).exports).map(([name, kernel]: [string, any]) => [
      name,
      (...args: number[]) => ((calls[name] = (calls[name] ?? 0) + 1), (results[name] = kernel(...args))),
    ]);
    return { exports: Object.fromEntries(counted) };
  },
});

const counting = (rows: number, features: number) => ({
  data: new Float32Array(rows * features).map((_, index) => Math.floor(index / features)),
  shape: [rows, features],
});

test('small inputs do not start WebAssembly', () => {
  standardScaler(moments(counting(8, 4))).transform(counting(8, 4));
  assert.is(memories.length, 0);
});

test('larger ones are summed, spread and scaled by it', () => {
  const batch = counting(101, 8);
  const stats: any = moments(batch, { mask: new Uint8Array(101).fill(1) });
  const scaled: any = standardScaler(stats).transform(batch);
  assert.equal([stats.mean.get(7), stats.variance.get(7), scaled.get(50, 7)], [50, 850, 0]);
  assert.equal(
    Object.keys(calls)
      .map((variant) => variant.replace(/\d$/, ''))
      .sort(),
    ['scaleFloat32', 'spread', 'sum'],
  );
});

test('the sums of a wide batch are merged by it, unless one is not finite', () => {
  const batch = counting(3, 65);
  moments(batch);
  assert.is(results.mergeSums, 1);
  moments({ ...batch, data: batch.data.fill(NaN, -1) });
  assert.is(results.mergeSums, 0);
});

test('scratch memory does not grow with the batch', () => {
  const [batch, mask] = [counting(1_000_000, 4), new Uint8Array(1_000_000).fill(1)];
  const before = process.memoryUsage().arrayBuffers;
  standardScaler(moments(batch, { mask })).transform(batch, { mask, out: batch });
  assert.ok(process.memoryUsage().arrayBuffers - before < 100_000);
  assert.is(new Set(memories).size, 1);
  assert.ok(memories[0].buffer.byteLength < 2_000_000);
});

test('JavaScript takes over for a new kernel once WebAssembly is forbidden', () => {
  WebAssembly.Module = function () {
    throw new WebAssembly.CompileError('forbidden from now on');
  } as any;
  const stats: any = moments(counting(101, 8), { weight: 2, order: 4 });
  assert.is(stats.skewness.get(7), 0);
  assert.equal([stats.count, stats.mean.get(7), stats.variance.get(7)], [202, 50, 850]);
});

test.run();
