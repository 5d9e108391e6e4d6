import incrmmean from '@stdlib/stats-incr-mmean';
import { from, map, type OperatorFunction } from 'rxjs';
import { scanMoments, smoothedMean, windowedMean } from 'rxjs-metrics';
import { checkClose, raceRepeated, ratio, repeating, type Row } from '../harness.js';
import { random } from './data.js';

const LENGTH = 50_000;
const average = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;

/** A whole subscription to `inputs`, and the mean that its last result must hold. */
function stream<Input, Output>(
  inputs: Input[],
  operator: () => OperatorFunction<Input, Output>,
  read: (output: Output) => number,
  expected: number,
) {
  return repeating(() => {
    let latest = NaN;
    from(inputs)
      .pipe(operator())
      .subscribe((output) => (latest = read(output)));
    checkClose('the last result', [latest], [expected], 1e-12);
  });
}

/** What a value costs in a stream of numbers, beside a `map` that only doubles it. */
export async function raceNumbers(): Promise<Row[]> {
  const losses = Array.from({ length: LENGTH }, random);
  // The last 500, over and over: like records that a training loop has just made, they are in the cache.
  const recent = losses
    .slice(-500)
    .map((loss) => ({ loss, accuracy: 1 - loss, rate: loss / 9, norm: loss + 1, time: loss + 2 }));
  const records = losses.map((_, index) => recent[index % recent.length]);
  const ofLosses = (operator: () => OperatorFunction<number, number>, expected: number) =>
    stream(losses, operator, (mean) => mean, expected);
  const ofStdlib = (window: number) => () => {
    const update = incrmmean(window);
    return map((loss: number) => update(loss)!);
  };
  const lastMean = (window: number) => average(losses.slice(-window));

  const times = await raceRepeated(
    {
      '`map`': ofLosses(() => map((loss) => 2 * loss), 2 * losses[LENGTH - 1]),
      '`windowedMean(20)`': ofLosses(() => windowedMean(20), lastMean(20)),
      '`windowedMean(10000)`': ofLosses(() => windowedMean(10_000), lastMean(10_000)),
      "stdlib's `incrmmean(20)` in a `map`": ofLosses(ofStdlib(20), lastMean(20)),
      "stdlib's `incrmmean(10000)` in a `map`": ofLosses(ofStdlib(10_000), lastMean(10_000)),
      '`smoothedMean(0.9)`': ofLosses(
        () => smoothedMean(0.9),
        losses.reduce((mean, loss) => 0.9 * mean + 0.1 * loss),
      ),
      '`scanMoments()`': stream(losses, scanMoments, ({ mean }) => mean, average(losses)),
      '`windowedMean(20)`, a record of 5': stream(
        records,
        () => windowedMean(20),
        ({ loss }) => loss,
        lastMean(20),
      ),
    },
    { rounds: 21 },
  );
  return Object.entries(times).map(([name, time]) => ({
    Operator: name,
    'ns an input': ((time * 1e6) / LENGTH).toFixed(0),
    'Time, of `map`': ratio(time / times['`map`']),
  }));
}
