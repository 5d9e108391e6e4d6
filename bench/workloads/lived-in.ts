import { filter, map, scan, type OperatorFunction } from 'rxjs';
import { moments, scanMoments, scanQuantiles, smoothedMean, standardize, windowedMean } from 'rxjs-metrics';
import { randomMask, randomTensor, subscribed } from './data.js';

/**
 * Shows the process other dtypes, shapes, records and operators, as a real app has. An engine runs code that has met
 * only one kind of input much faster than it ever would there.
 */
export function makeLivedIn(): void {
  const run = (input: unknown, times: number, operators: OperatorFunction<never, unknown>[]) => {
    const common = [scanMoments(), scanMoments({ window: 3 }), scanQuantiles(), windowedMean(3), smoothedMean(0.9)];
    const ofRxjs = [map((value) => value), map((value) => [value]), filter(Boolean), scan((_, value) => value)];
    for (const operator of [...operators, ...common, ...ofRxjs]) {
      subscribed(operator as OperatorFunction<unknown, unknown>, input).feed(times);
    }
  };
  for (const Kind of [Float32Array, Float64Array, Uint8Array, Int16Array, Int32Array]) {
    for (const shape of [
      [4, 3],
      [40, 7],
      [6, 5, 33],
    ]) {
      const tensor = randomTensor(shape, Kind);
      const mask = randomMask([shape[0]]);
      run(tensor, 30, [scanMoments({ featureAxis: 1, mask: () => mask }), standardize(moments(tensor))]);
    }
  }
  for (const input of [2, 0.1, { a: 0.1, b: 2 }, { c: 0.3 }, { d: [1, 2] }, { e: 1, f: true }, { g: 1, h: null }]) {
    run(input, 300, []);
  }
}
