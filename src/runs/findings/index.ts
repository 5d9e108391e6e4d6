export * from './curve-finding.js';
export type { Curve } from './curve.js';
export { curveFor, nameCurve, sortCurves } from './run-losses.js';
