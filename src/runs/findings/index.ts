export * from './curve-finding.js';
export { Curve } from './curve.js';
export * from './diagnosis.js';
export { isDiagnosed, sortCurves, type NamedCurve } from './run-losses.js';
