/** The heap, the array buffers and the WebAssembly memories that are still in use. */
export async function heldKilobytes(): Promise<number> {
  for (let round = 0; round < 3; round++) {
    gc!();
    // Array buffers are freed on another thread.
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1000;
}
