// The run in fixtures/recorded-run-1, which is never written again: `npx tsx test/releases/recorded-run-1.ts FOLDER`.
import { concat, of, throwError } from 'rxjs';
import { moments } from 'rxjs-metrics';
import { recordRun } from 'rxjs-metrics/node';

const scalar = (...values: number[]) => moments(values, { featureAxis: null });

concat(
  of<object[]>(
    { step: 0, epoch: 0, phase: 'batch', metrics: { loss: 4 }, layers: { dense: { weights: scalar(1, 2, 6) } } },
    { step: 1, epoch: 0, phase: 'batch', metrics: { loss: 0.5, errors: scalar(1, 3) } },
    { step: 2, epoch: 0, phase: 'batch', metrics: { loss: NaN } },
  ),
  throwError(() => new RangeError('out of memory')),
)
  .pipe(recordRun(process.argv[2], { name: 'first try', params: { adam: { lr: 0.1 }, sizes: [2, 3] } }))
  .subscribe({ error: () => {} });
