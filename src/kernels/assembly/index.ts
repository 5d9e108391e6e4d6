// AssemblyScript, compiled to WebAssembly by scripts/generate/kernels.mjs. ../simd.ts has the types of the exports.
export { scale } from './scale';
export { spread } from './spread';
export { sum } from './sum';
export { powers, total } from './powers';
export { multiply } from './products';
export { exponentiate } from './exponentials';
