import { from, lastValueFrom, merge } from 'rxjs';
import { mergeStats, parseStats, serializeStats } from 'rxjs-metrics';

/** What an operator emits last for these inputs. */
export const lastOf = (inputs: Iterable<unknown>, operator: any): Promise<any> =>
  lastValueFrom(from(inputs).pipe(operator));

export const chunksOf = <T>(items: T[], length: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / length) }, (_, index) =>
    items.slice(index * length, (index + 1) * length),
  );

/** The same rows summarized by each road that a statistic can take, under the name of the road. */
export async function byEveryRoad(rows: number[][], operator: (options?) => any): Promise<[string, any][]> {
  const batches = chunksOf(rows, 37);
  const half = batches.length >> 1;
  const stored = serializeStats(await lastOf(batches.slice(0, half), operator()));
  const workers = chunksOf(batches, 3).map((own) => from(own).pipe(operator()));
  const spike = [rows[0].map(() => 1e150), rows[0].map(() => NaN)];
  return Object.entries({
    'one batch': await lastOf([rows], operator()),
    'row by row': await lastOf(rows, operator()),
    batches: await lastOf(batches, operator()),
    workers: await lastValueFrom(merge(...workers.reverse()).pipe(mergeStats() as any)),
    resumed: await lastOf(batches.slice(half), operator({ resumeFrom: parseStats(stored) })),
    'a window after a spike': await lastOf([spike, ...batches], operator({ window: batches.length })),
  });
}
