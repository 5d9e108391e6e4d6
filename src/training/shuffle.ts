/** 0 to `length − 1` in random order, by the inside-out Fisher–Yates shuffle. */
export function shuffledIndexes(length: number, random: () => number): Uint32Array {
  const indexes = new Uint32Array(length);
  for (let index = 0; index < length; index++) {
    const other = Math.floor(random() * (index + 1));
    indexes[index] = indexes[other];
    indexes[other] = index;
  }
  return indexes;
}
