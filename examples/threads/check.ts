import assert from 'node:assert/strict';
import { lastValueFrom, map, range } from 'rxjs';
import { scanMoments, toNdarray, type Moments } from 'rxjs-metrics';
import { BATCHES, loadBatch } from './data.mjs';

/** Prints a total, and checks it against one pass over all the data. */
export async function checkTotal(total: Moments): Promise<void> {
  const onePass = await lastValueFrom(range(0, BATCHES).pipe(map(loadBatch), scanMoments()));
  assert.equal(total.count, onePass.count);
  for (const feature of [0, 1, 2, 3]) {
    const valuesOf = ({ mean, std }: Moments) => [mean, std].map((value) => toNdarray(value).get(feature));
    const [[mean, std], [expectedMean, expectedStd]] = [valuesOf(total), valuesOf(onePass)];
    console.log(`feature ${feature}: ${mean.toFixed(3)} ± ${std.toFixed(3)}`);
    assert.ok(Math.abs(mean - expectedMean) <= 1e-14 * (Math.abs(mean) + std));
    assert.ok(Math.abs(std - expectedStd) <= 1e-12 * std);
  }
}
