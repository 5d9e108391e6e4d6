// Stands in for a data set on disk, of which any thread or process can load any batch.
export const BATCHES = 240;
export const ROWS = 512;

export function loadBatch(index) {
  const data = new Float32Array(ROWS * 4);
  for (let row = 0; row < ROWS; row++) {
    const sample = index * ROWS + row;
    data.set([sample, Math.sin(sample), 1000 + (sample % 7), Math.sqrt(sample)], 4 * row);
  }
  return { data, shape: [ROWS, 4] };
}

/** The indexes of the batches that fall to one worker among several. */
export const shardOf = (rank, workers) => [...Array(BATCHES).keys()].filter((index) => index % workers === rank);
