export { checkStreams, recordStreams, type DashboardStreams, type DashboardValue } from './recording/record-streams.js';
export { Recording } from './recording/recording.js';
export type { Update } from './recording/updates.js';
export { encodeUpdate } from './recording/wire.js';
