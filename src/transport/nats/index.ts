export type { NatsConnection } from './connection.js';
export { publishStats, type PublishStatsOptions } from './publish-stats.js';
export { watchStats, type WatchStatsOptions } from './watch-stats.js';
