import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { cannotCut } from '../../formats/tables/index.js';
import { takePieces, type Job, type Outcome } from './job.js';
import type { Piece } from './pieces.js';

/** From the package's root, as the bundler may put this code into any chunk. */
const workerUrl = (): URL =>
  new URL('dist/cli/worker.js', pathToFileURL(createRequire(import.meta.url).resolve('rxjs-metrics/package.json')));

/** This thread and some workers, each of which takes the next piece when it is free. */
export class Pool {
  private readonly workers: Worker[] = [];
  /** Those of the current pass that wait for an earlier one, by their places. */
  private readonly outcomes = new Map<number, Outcome>();
  private failure: Error | undefined;
  private wake = (): void => {};

  constructor(
    private readonly pieces: readonly Piece[],
    private readonly threads: number,
  ) {}

  /** The result of each piece, in their order. `onShare` is told how much is done, from 0 to 1. */
  async *run<Settings, Result>(
    job: Job<Settings, Result>,
    settings: Settings,
    onShare: (share: number) => void,
  ): AsyncGenerator<Result, void> {
    const { pieces, outcomes, workers } = this;
    const pass = { job: job.name, settings, pieces, next: new Int32Array(new SharedArrayBuffer(4)) };
    while (workers.length < this.threads - 1) workers.push(this.startWorker());
    for (const worker of workers) worker.postMessage(pass);
    const own = takePieces(job, pass);
    const conclusions = new Map<string, string>();
    for (const [place, [{ name }]] of pieces.entries()) {
      while (!outcomes.has(place)) await this.workOrWait(own);
      const { result, conclusion } = outcomes.get(place)!;
      outcomes.delete(place);
      const earlier = conclusions.get(name) ?? conclusion;
      if (conclusion !== undefined && conclusion !== earlier) throw cannotCut(`${earlier} and ${conclusion}`);
      if (earlier !== undefined) conclusions.set(name, earlier);
      onShare((place + 1) / pieces.length);
      yield result as Result;
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }

  private async workOrWait(own: AsyncGenerator<Outcome, void>): Promise<void> {
    if (this.failure) throw this.failure;
    const { value: outcome } = await own.next();
    if (!outcome) return new Promise((resolve) => (this.wake = resolve));
    this.outcomes.set(outcome.place, outcome);
    // Lets in what the workers have sent meanwhile.
    await setImmediate();
  }

  private startWorker(): Worker {
    return new Worker(workerUrl())
      .on('message', (outcome: Outcome) => {
        this.outcomes.set(outcome.place, outcome);
        this.wake();
      })
      .on('error', (error: Error) => {
        this.failure ??= error;
        this.wake();
      });
  }
}
