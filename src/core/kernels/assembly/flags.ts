/**
 * The flags that this copy of the kernels is made for. scripts/generate/kernels.mjs turns this very load into a
 * constant, so that the engine drops every branch on it. That halves the time of a loop.
 */
export function fixedFlags(): i32 {
  return load<i32>(0x7ffffff);
}
