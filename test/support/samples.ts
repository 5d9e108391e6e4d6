import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Test } from 'uvu';

const samples = resolve(process.env.RXJS_METRICS_SAMPLES ?? '../shared/samples');

/** A folder of files that other programs wrote. They are not part of the project: without them, `test` notes a skip. */
export function sampleFolder(test: Test, name: string): string | undefined {
  const folder = join(samples, name);
  if (existsSync(folder)) return folder;
  test.skip(`optional: the ${name} samples; set RXJS_METRICS_SAMPLES to the folder that holds ${name}/`);
  return undefined;
}
