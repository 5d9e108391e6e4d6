// `rxjs-metrics compare` on a sweep, as a whole process on files in the page cache. The peer is TensorBoard's
// EventAccumulator, which only loads the same files, in a Python that has already imported it.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lastValueFrom, mergeMap, range } from 'rxjs';
import { writeTensorBoard } from 'rxjs-metrics/node';
import { checkClose, headline, OwnTime, printTable, race, ratio, usesCpuTime, type Row } from '../harness.js';
import { command, runNode, withScratchFolder } from '../processes.js';
import { startPython } from '../python.js';

const RUNS = 20;
const METRICS = ['train/loss', 'val/loss', 'val/accuracy', 'grad_norm', 'lr'];
/** The peer loads only this sweep. The longer ones show that memory does not follow the steps. */
const RACED_STEPS = 10_000;

/** An event for each value, as PyTorch's `add_scalar` writes them. */
async function writeSweep(folder: string, steps: number): Promise<void> {
  const entriesAt = (step: number) => METRICS.map((name) => ({ step, metrics: { [name]: Math.random() } }));
  for (let run = 0; run < RUNS; run++) {
    await lastValueFrom(range(steps).pipe(mergeMap(entriesAt), writeTensorBoard(join(folder, `run-${run}`))));
  }
}

/** With `--import`, makes Node print its processor time in ms, before its peak memory. */
const REPORT_CPU = `data:text/javascript,process.prependListener("exit", () => {
  const { user, system } = process.cpuUsage();
  console.log((user + system) / 1000);
})`;

function compare(folder: string, best = 'val/loss'): { json: string; megabytes: number; time: OwnTime } {
  const started = performance.now();
  const { output, megabytes } = runNode(
    '--import',
    REPORT_CPU,
    command,
    'compare',
    folder,
    '--best',
    best,
    '--mode',
    'min',
    '--json',
  );
  const elapsed = performance.now() - started;
  const lastLine = output.lastIndexOf('\n');
  const time = new OwnTime(usesCpuTime ? Number(output.slice(lastLine)) : elapsed);
  return { json: output.slice(0, lastLine), megabytes, time };
}

const loading = (folder: string) => ({
  tensors: {},
  setup: `
    from pathlib import Path
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
    folders = sorted(Path(${JSON.stringify(folder)}).iterdir())`,
  work: "loaded = [EventAccumulator(str(run), size_guidance={'scalars': 0}).Reload() for run in folders]",
});

/** The same values under names that the rules of `diagnose` read, and under ones that they pass over. */
async function costOfFindings(runs: number, steps: number): Promise<Row> {
  const lines = Array.from({ length: steps }, (_, step) =>
    [step, ...[1, 2].map((start) => (start / Math.sqrt(1 + step) + Math.random() / 100).toFixed(5))].join(),
  );
  let times = { loss: NaN, size: NaN };
  await withScratchFolder(async (folder) => {
    for (const name of ['loss', 'size']) {
      mkdirSync(join(folder, name));
      const text = [`step,train/${name},val/${name}`, ...lines].join('\n');
      for (let run = 0; run < runs; run++) writeFileSync(join(folder, name, `run-${run}.csv`), text);
    }
    const timeOf = (name: string) => () => compare(join(folder, name), `val/${name}`).time;
    times = await race({ loss: timeOf('loss'), size: timeOf('size') }, { rounds: 5, warmUps: 0 });
  });
  const seconds = (ms: number) => (ms / 1000).toFixed(2);
  return {
    Runs: runs,
    Steps: steps,
    'Without, s': seconds(times.size),
    'With, s': seconds(times.loss),
    Ratio: ratio(times.loss / times.size),
  };
}

printTable('What findings add to compare, of CSV logs whose every metric is a loss', [
  await costOfFindings(RUNS, 5 * RACED_STEPS),
  await costOfFindings(1000, 100),
]);

const python = startPython('tensorboard');
const rows: Row[] = [];
for (const steps of [RACED_STEPS, 5 * RACED_STEPS]) {
  await withScratchFolder(async (folder) => {
    await writeSweep(folder, steps);
    const { json, megabytes } = compare(folder);
    const losses: { count: number; min: number }[] = JSON.parse(json).map(
      ({ metrics }: { metrics: Record<string, unknown> }) => metrics['val/loss'],
    );
    assert.deepEqual(
      losses.map(({ count }) => count),
      Array(RUNS).fill(steps),
    );
    const { ours } = await race({ ours: () => compare(folder).time }, { rounds: 5, warmUps: 0 });
    const row: Row = { Steps: steps, 'Time, s': (ours / 1000).toFixed(2), 'Peak, MB': megabytes.toFixed(0) };
    rows.push(row);
    if (steps !== RACED_STEPS) return;

    const rival = await python?.rival(loading(folder));
    if (rival) {
      const { peer } = await race({ peer: () => rival.run(1) }, { rounds: 1, warmUps: 0 });
      const least = await rival.evaluate(
        "sorted(min(event.value for event in run.Scalars('val/loss')) for run in loaded)",
      );
      checkClose(
        'the lowest losses',
        losses.map(({ min }) => min),
        least,
        0,
      );
      Object.assign(row, { 'EventAccumulator, s': (peer / 1000).toFixed(1), 'Speed beside it': ratio(peer / ours) });
    }
    const beside = rival ? `${row['Speed beside it']} EventAccumulator` : '';
    headline(`\`compare\` of ${RUNS} runs of ${steps} steps`, `${row['Time, s']} s, ${row['Peak, MB']} MB`, beside);
  });
}
python?.stop();
printTable(`compare of ${RUNS} runs with ${METRICS.length} metrics${python ? `; ${python.versions}` : ''}`, rows);
