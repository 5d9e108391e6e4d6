import { from, lastValueFrom, toArray } from 'rxjs';
import { diagnose, type Finding } from 'rxjs-metrics';
import type { Broken } from './broken.js';
import { train, type Design } from './train.js';

export async function findingsOf(design: Design, seed: number): Promise<Finding[]> {
  return lastValueFrom(from(await train(design, seed)).pipe(diagnose(), toArray()));
}

/** Whether the findings have the fault that was put in, in its layer. */
export const hasFault = (findings: Finding[], { problem, layers }: Broken): boolean =>
  findings.some((finding) => finding.problem === problem && (!layers || layers.includes(finding.layer!)));

export const cured = (broken: Broken): Design => ({ ...broken, ...broken.cure });
