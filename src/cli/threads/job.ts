import type { Piece } from './pieces.js';

/** What is done with each piece. Its settings and its result go between threads, as structured clones. */
export interface Job<Settings, Result> {
  /** By which `worker.ts`, which lists every job, finds it. */
  readonly name: string;
  /** `onBytes` is told how much of the piece is done. */
  run(piece: Piece, settings: Settings, onBytes?: (done: number) => void): Promise<Result>;
}

/** One pass over all pieces, as every thread gets it. */
export interface Pass<Settings = unknown> {
  readonly job: string;
  readonly settings: Settings;
  readonly pieces: readonly Piece[];
  /** In shared memory: the place of the next piece that no thread has taken. */
  readonly next: Int32Array;
}

export interface Outcome<Result = unknown> {
  readonly place: number;
  readonly result: Result;
  /** That of the piece's slice. */
  readonly conclusion: string | undefined;
}

/** Does pieces until none is left. */
export async function* takePieces<Settings, Result>(
  job: Job<Settings, Result>,
  { settings, pieces, next }: Pass<Settings>,
): AsyncGenerator<Outcome<Result>, void> {
  for (let place = Atomics.add(next, 0, 1); place < pieces.length; place = Atomics.add(next, 0, 1)) {
    const result = await job.run(pieces[place], settings);
    yield { place, result, conclusion: pieces[place][0].slice?.conclusion };
  }
}
