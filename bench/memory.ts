/** The heap and the array buffers that are still in use. */
export async function heldKilobytes(): Promise<number> {
  for (let round = 0; round < 3; round++) {
    gc!();
    // Array buffers are freed on another thread.
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1000;
}
