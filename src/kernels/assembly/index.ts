// AssemblyScript, compiled to WebAssembly by scripts/generate/kernels.mjs. ../workspace.ts has the types of the exports.
export { scaleFloat32, scalePairs } from './scale';
export { spread } from './spread';
export { sumFloat32, sumPairs } from './sum';
