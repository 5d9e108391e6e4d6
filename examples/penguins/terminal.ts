import { toNdarray, type Moments } from 'rxjs-metrics';
import { FEATURES } from './data.js';

const BAR_WIDTH = 30;

/** Redraws one line in a terminal; elsewhere it prints a line each time. */
export function showProgress(name: string, step: number, steps: number, loss: number): void {
  const bar = '█'.repeat(Math.round((BAR_WIDTH * step) / steps)).padEnd(BAR_WIDTH, '░');
  const line = `${name.padEnd(13)} ${bar} step ${String(step).padStart(4)}  loss ${loss.toFixed(4)}`;
  if (process.stdout.isTTY) process.stdout.write(`\r${line}${step === steps ? '\n' : ''}`);
  else console.log(line);
}

export function showStatistics(stats: Moments): void {
  const columns = ['mean', 'std', 'min', 'max'] as const;
  console.log(''.padEnd(20) + columns.map((column) => column.padStart(10)).join(''));
  FEATURES.forEach((feature, index) => {
    const cells = columns.map((column) => toNdarray(stats[column]).get(index).toFixed(2).padStart(10));
    console.log(feature.padEnd(20) + cells.join(''));
  });
}
