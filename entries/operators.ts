export { fromLoop } from '../operators/from-loop.js';
export { throttleLatest } from '../operators/throttle-latest.js';
