// Twelve runs that are too long for a page or a report to hold every point, and whose values a test can work out.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as assert from 'uvu/assert';
import { assertClose } from './assertions.js';
import { runCommand } from './command.js';
import { folderWith } from './logs.js';

/** By value, which is not their order as text. */
const RATES = [0.00001, 0.001, 0.01, 0.2];
export const SPIKE_STEP = 12_345;
const SEEDS = [0, 1, 2];

export function lossAt(lr: number, seed: number, step: number) {
  return lr === 0.01 && seed === 1 && step === SPIKE_STEP
    ? 30
    : 1 + RATES.indexOf(lr) + ((step * (seed + 3)) % 17) / 16;
}

export function groupAt(lr: number, step: number) {
  const values = SEEDS.map((seed) => lossAt(lr, seed, step));
  const mean = values.reduce((sum, value) => sum + value) / 3;
  return { mean, std: Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / 2) };
}

let folder: string | undefined;

export function longSweep() {
  const filesOf = (lr: number, seed: number) => {
    const rows = Array.from({ length: 20_000 }, (_, step) => `${step},${lossAt(lr, seed, step)},0\n`);
    return [
      [`${lr}-${seed}/metrics.csv`, `step,loss,other\n${rows.join('')}`],
      [`${lr}-${seed}/hparams.yaml`, `lr: ${lr === 0.00001 ? '1.0e-05' : lr}\nseed: ${seed}\n`],
    ];
  };
  return (folder ??= folderWith(Object.fromEntries(RATES.flatMap((lr) => SEEDS.flatMap((seed) => filesOf(lr, seed))))));
}

/** The address of a new report of some runs. */
export async function reportOf(path: string) {
  const file = join(folderWith(), 'report.html');
  const { status, stderr } = await runCommand(['report', path, '-o', file]);
  assert.is(status, 0, stderr);
  return pathToFileURL(file).href;
}

/** That each row of a legend has its group's mean ± std at the step that it names. */
export function assertGroupRows(rows: (string | null)[][]) {
  assert.equal(
    rows.map(([group]) => group),
    RATES.map((lr) => `lr=${lr}`),
  );
  rows.forEach(([, text, runs, step], place) => {
    const { mean, std } = groupAt(RATES[place], Number(step!.replace(',', '')));
    assertClose([...text!.split(' ± ').map(Number), Number(runs)], [mean, std, 3], 1e-3);
  });
}

/** That a grouped CSV has values from all along the runs, and only true ones. */
export function assertGroupCsv([heading, ...lines]: string[]) {
  assert.is(heading, '"group","phase","metric","step","mean","std","runs","thinned"');
  assert.ok(lines.length > 4000);
  for (const line of lines) {
    const [group, , , step, ...values] = line.replaceAll('"', '').split(',');
    const { mean, std } = groupAt(Number(group.slice(3)), Number(step));
    assertClose(values.slice(0, 3).map(Number), [mean, std, 3], 1e-12);
  }
}
