export { publishStats } from '../transport/nats/publish-stats.js';
export { watchStats } from '../transport/nats/watch-stats.js';
export type { NatsConnection } from '../transport/nats/connection.js';
export type { PublishStatsOptions } from '../transport/nats/publish-stats.js';
export type { WatchStatsOptions } from '../transport/nats/watch-stats.js';
