// The Python that runs the peers: `PYTHON=/path/to/python npm run bench`, or `python3`.
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { OwnTime, usesCpuTime, type Repeatable } from './harness.js';
import type { Tensor } from './workloads/data.js';

export const python = process.env.PYTHON ?? 'python3';

export const hasModules = (...names: string[]): boolean => spawnSync(python, ['-c', `import ${names}`]).status === 0;

/** Ends a program for `runMeasured`. */
export const PRINT_PEAK = `
import resource, sys
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (1024 if sys.platform == "darwin" else 1))`;

/** Peers get one thread, as we do, and OpenBLAS chooses its own kernels. */
export const pythonEnvironment = {
  ...process.env,
  OPENBLAS_CORETYPE: undefined,
  OPENBLAS_L2_SIZE: undefined,
  OMP_NUM_THREADS: '1',
  OPENBLAS_NUM_THREADS: '1',
  MKL_NUM_THREADS: '1',
};

/** Python code to race. It sees the tensors as NumPy arrays under their names, and NumPy as `np`. */
export interface PythonWork {
  readonly tensors: Record<string, Tensor>;
  /** Runs once, and is not timed. */
  readonly setup?: string;
  /** What is timed. */
  readonly work: string;
}

export interface PythonRival {
  readonly run: Repeatable;
  /** The values of an expression, row-major. */
  readonly evaluate: (expression: string) => Promise<number[]>;
}

export interface PythonPeer {
  /** As in "numpy 2.4.6, torch 2.8.0". */
  readonly versions: string;
  rival(work: PythonWork): Promise<PythonRival>;
  stop(): void;
}

/** A Python process that takes its turns between ours. If a module is missing, it says so and gives `undefined`. */
export function startPython(...modules: string[]): PythonPeer | undefined {
  const names = [...new Set(['numpy', ...modules])];
  const listVersions = names.map((name) => `import ${name}; print('${name}', ${name}.__version__)`).join('\n');
  const { status, stdout } = spawnSync(python, ['-c', listVersions], { encoding: 'utf8', env: pythonEnvironment });
  if (status !== 0) {
    console.log(`\nLeft out: ${names.join(', ')}, which ${python} cannot import. Set PYTHON to a Python that can.`);
    return undefined;
  }

  const child = spawn(python, ['bench/python-peer.py'], { stdio: ['pipe', 'pipe', 'inherit'], env: pythonEnvironment });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function ask<Answer>(request: object): Promise<Answer> {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await answers.next();
    if (done) throw new Error(`${python} stopped at ${JSON.stringify(request)}`);
    return JSON.parse(value);
  }

  async function rival({ tensors, setup = '', work }: PythonWork): Promise<PythonRival> {
    const folder = mkdtempSync(join(tmpdir(), 'rxjs-metrics-bench-'));
    const arrays = Object.entries(tensors).map(([name, { data, shape, stride }]) => {
      const file = join(folder, name);
      writeFileSync(file, data);
      return { name, file, shape, stride, dtype: data.constructor.name.replace('Array', '').toLowerCase() };
    });
    const id = await ask<number>({ arrays, setup, work }).finally(() => rmSync(folder, { recursive: true }));
    return {
      run: async (times) => new OwnTime(await ask<number>({ id, times, usesCpuTime })),
      evaluate: async (expression) => (await ask<string[]>({ id, expression })).map(Number),
    };
  }
  return { versions: stdout.trim().split(/\r?\n/).join(', '), rival, stop: () => child.stdin.end() };
}
