export { publishStats, watchStats } from '../integrations/nats/index.js';
export type { NatsConnection, PublishStatsOptions, WatchStatsOptions } from '../integrations/nats/index.js';
