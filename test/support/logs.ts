import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import crc32c from 'crc-32/crc32c.js';
import { scratchFolder } from './binary-files.js';
import { runCommand } from './command.js';

/** A new folder with these files in it. It goes when the process ends. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = scratchFolder()();
  for (const [name, content] of Object.entries(files)) put(join(folder, name), content);
  return folder;
}

export function put(path: string, content: string | Uint8Array) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

export const fileWith = (content: string | Uint8Array) => join(folderWith({ log: content }), 'log');

export async function until(holds: () => unknown, what: () => string = () => String(holds)) {
  for (const deadline = Date.now() + 20_000; !(await holds()); await sleep(10)) {
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${what()}`);
  }
}

export const trainerState = (history: object[]) =>
  `${JSON.stringify({ best_metric: null, global_step: history.length, log_history: history, max_steps: 9, callbacks: [{ patience: 3 }] }, null, 2)}\n`;

/** A protobuf field of under 128 bytes, given as text or as a list of bytes. */
export function field(number: number, ...parts: (string | Iterable<number>)[]): number[] {
  const bytes = parts.flatMap((part) => [...(typeof part === 'string' ? Buffer.from(part) : part)]);
  return [number * 8 + 2, bytes.length, ...bytes];
}

export const float32 = (...values: number[]) => [...new Uint8Array(Float32Array.from(values).buffer)];
export const float64 = (...values: number[]) => [...new Uint8Array(Float64Array.from(values).buffer)];

/** A record of an event file, whose stated length may be false. */
export function record(payload: Iterable<number>, length?: number): Buffer {
  const withChecksum = (bytes: Buffer) => {
    const crc = crc32c.buf(bytes) >>> 0;
    const masked = Buffer.alloc(4);
    masked.writeUInt32LE((Math.floor(crc / 2 ** 15) + (crc % 2 ** 15) * 2 ** 17 + 0xa282ead8) % 2 ** 32);
    return Buffer.concat([bytes, masked]);
  };
  const body = Buffer.from([...payload]);
  const head = Buffer.alloc(8);
  head.writeBigUInt64LE(BigInt(length ?? body.length));
  return Buffer.concat([withChecksum(head), withChecksum(body)]);
}

/** An event at a step under 128, with one summary value made of `parts`. */
export const event = (step: number, ...parts: number[][]) => [16, step, ...field(5, field(1, ...parts))];

export const scalarRecord = (step: number, value: number) =>
  record(event(step, field(1, 'loss'), [21, ...float32(value)]));

/** Files that the real writers made. See `make-runs.py` beside them. */
export const realRuns = (path: string) => resolve('test/runs/fixtures/runs', path);

/** What real trainers left at their default settings. See `make-trainers.py` beside it. */
export const trainerRuns = (path: string) => resolve('test/runs/fixtures/trainers', path);

/** What `compare --json` gives. */
export async function compared(...args: string[]): Promise<{ rows: any[]; stderr: string }> {
  const { status, stdout, stderr } = await runCommand(['compare', ...args, '--json']);
  if (status !== 0) throw new Error(stderr);
  return { rows: JSON.parse(stdout), stderr };
}

/** The one file below a folder whose path matches. */
export function fileBelow(folder: string, pattern: RegExp): string {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return join(
    folder,
    names.find((name) => pattern.test(name.replaceAll('\\', '/')))!,
  );
}
