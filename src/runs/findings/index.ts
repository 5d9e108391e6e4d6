export * from './curve-finding.js';
export type { Curve } from './curve.js';
export { curveFor, sortCurves } from './run-losses.js';
