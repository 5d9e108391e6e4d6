// One process, on any machine that reaches the server: the moments of its shard.
import { connect } from '@nats-io/transport-node';
import { lastValueFrom } from 'rxjs';
import { fromLoop, scanMoments } from 'rxjs-metrics';
import { publishStats } from 'rxjs-metrics/nats';
import { loadBatch, shardOf } from '../threads/data.mjs';

const [servers, bucket, rank, workers] = process.argv.slice(2);
const connection = await connect({ servers, maxReconnectAttempts: -1 });
const batches$ = fromLoop(shardOf(Number(rank), Number(workers)), loadBatch);
await lastValueFrom(batches$.pipe(scanMoments(), publishStats(connection, { bucket, key: `rank-${rank}` })));
await connection.close();
