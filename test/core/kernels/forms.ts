/** Shapes and feature axes at the edges of a group of 4 columns, a call, a tile, a block and the slots. */
export const edgeForms: [shape: number[], featureAxis: number[]][] = [
  [[127], []],
  [[129], []],
  [[32771], []],
  [[31, 5], [1]],
  [[35, 5], [1]],
  [[515, 6], [1]],
  [[32771, 3], [1]],
  [[8193, 4], [1]],
  [[329, 101], [1]],
  [[65, 512], [1]],
  [[1, 2041], [1]],
  [[17, 4083], [1]],
  [[511, 13], [0]],
  [[2, 32771], [0]],
  [[3, 517, 131], [0]],
  [[67, 3, 130], [1]],
  [[20, 45, 47], [1]],
  [[2, 513, 14], [1]],
  [
    [5, 33, 7, 6],
    [3, 1],
  ],
  [
    [3, 1, 70, 1],
    [1, 2],
  ],
];

/** For each element in row-major order, its place in a row-major tensor of only these axes. */
export function placesAlong(shape: number[], axes: number[]): Int32Array {
  const steps = shape.map(() => 0);
  const size = shape.reduce((product, length) => product * length, 1);
  axes.reduceRight((step, axis) => (steps[axis] = step) * shape[axis], 1);
  return new Int32Array(size).map((_, index) => {
    let place = 0;
    for (let axis = shape.length - 1; axis >= 0; index = Math.floor(index / shape[axis--])) {
      place += (index % shape[axis]) * steps[axis];
    }
    return place;
  });
}
