export * from './curve-finding.js';
export type { Curve } from './curve.js';
export { inLightOf } from './layer-diagnosis.js';
export { curveFor, nameCurve, sortCurves } from './run-losses.js';
