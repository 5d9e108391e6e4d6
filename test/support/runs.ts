import { sep } from 'node:path';
import { summarizeLogs } from '../../src/runs/disk/read-runs.js';
import { RunFinder } from '../../src/runs/disk/run-finder.js';
import type { LogOptions } from '../../src/runs/logs/options.js';

/** Keeps every value, as "step:value". */
class Points {
  readonly points: string[] = [];

  add(step: number, value: number) {
    this.points.push(`${step}:${value}`);
  }
}

const read = async (paths: string[], options: LogOptions) =>
  summarizeLogs(await new RunFinder(paths, options).find(), options, () => new Points());

/** The runs at the paths, each with the path of its first log. */
export async function findRuns(paths: string[], options: LogOptions) {
  return (await read(paths, options)).map(({ name, parts, params, state }) => {
    const [{ source }] = parts.keys();
    return { name, path: source.place.path, params, status: state === 'unknown' ? undefined : state };
  });
}

/** By run, its parameters and each of its series as text, such as `{ lr: 0.1, loss: '1:9 2:8' }`. */
export async function seriesOfRuns(path: string, options: LogOptions = {}) {
  const runs = (await read([path], options)).map(({ name, params, record }) => {
    const series = [...record.metrics].flatMap(([metric, phases]) =>
      Array.from(phases, ([phase, { points }]) => [phase ? `${phase}/${metric}` : metric, points.join(' ')]),
    );
    return [name.replaceAll(sep, '/'), { ...params, ...Object.fromEntries(series) }];
  });
  return Object.fromEntries(runs);
}
