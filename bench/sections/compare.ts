// `rxjs-metrics compare` on a sweep, as a whole process on files in the page cache. The peer is TensorBoard's
// EventAccumulator, which only loads the same files, in a Python that has already imported it.
import assert from 'node:assert/strict';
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

function compare(folder: string): { json: string; megabytes: number; time: OwnTime } {
  const started = performance.now();
  const { output, megabytes } = runNode(
    '--import',
    REPORT_CPU,
    command,
    'compare',
    folder,
    '--best',
    'val/loss',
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
