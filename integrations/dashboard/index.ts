export { answer } from './recording/answer.js';
export { Follower } from './recording/follow.js';
export { someParams, type DashboardParams } from './recording/params-rule.js';
export { checkStreams, recordStreams, type DashboardStreams, type DashboardValue } from './recording/record-streams.js';
export { Recording } from './recording/recording.js';
export type { LogDetails, StreamRecorder } from './recording/stream-recorder.js';
export type { Update } from './recording/updates.js';
export { fromWire, toWire } from './recording/wire.js';
