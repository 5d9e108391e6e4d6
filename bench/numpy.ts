import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Peer } from './workloads/moments.js';

/** NumPy's `mean` and `var` in a Python process, which takes its turns between ours. No peers where there is none. */
export function startNumpy(): { peers: Record<string, Peer>; stop: () => void } {
  const { status, stdout } = spawnSync('python3', ['-c', 'import numpy; print(numpy.__version__)']);
  console.log(status === 0 ? `\nNumPy ${String(stdout).trim()}` : '\nNumPy is left out: python3 does not have it.');
  if (status !== 0) return { peers: {}, stop() {} };

  const python = spawn('python3', ['bench/numpy-peer.py'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  async function ask(request: object): Promise<number[][]> {
    python.stdin.write(`${JSON.stringify(request)}\n`);
    return JSON.parse((await answers.next()).value);
  }

  const summingIn =
    (sums: 'float32' | 'float64', tolerance: number): Peer =>
    async ({ data, shape, stride }, axes) => {
      const dtype = data.constructor.name.replace('Array', '').toLowerCase();
      if (sums === 'float32' && dtype !== 'float32') return undefined;
      const folder = mkdtempSync(join(tmpdir(), 'bench-'));
      const file = join(folder, 'batch');
      writeFileSync(file, data);
      await ask({ file, dtype, shape, stride, axes }).finally(() => rmSync(folder, { recursive: true }));
      return { run: (times) => ask({ times, sums }), results: () => ask({ times: 1, sums, report: true }), tolerance };
    };
  return {
    peers: { 'NumPy, float64': summingIn('float64', 1e-9), 'NumPy, float32': summingIn('float32', 0.02) },
    stop: () => python.stdin.end(),
  };
}
