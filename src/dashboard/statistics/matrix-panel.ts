import type { MatrixPanel } from './panels.js';
import type { Focus } from './dashboard-table.js';

const MOST_CELLS_ACROSS = 128;

/** A square matrix. Where it is large a cell stands for a block: the sum of counts, or the strongest correlation. */
export function matrixPanel(
  matrix: Omit<MatrixPanel, 'type' | 'labels' | 'block'>,
  { labelOf, isWhole }: Focus,
): MatrixPanel {
  const length = Math.sqrt(matrix.cells.length);
  const block = isWhole ? 1 : Math.ceil(length / MOST_CELLS_ACROSS);
  const size = Math.ceil(length / block);
  const labels = Array.from({ length: size }, (_, cell) => {
    const ends = new Set([cell * block, Math.min((cell + 1) * block, length) - 1]);
    return [...ends].map(labelOf).join('–');
  });
  if (block === 1) return { ...matrix, type: 'matrix', labels, block };

  const isCount = matrix.scale === 'count';
  const cells = new Float64Array(size * size).fill(isCount ? 0 : NaN);
  matrix.cells.forEach((value, index) => {
    const [row, column] = [Math.floor(index / length), index % length];
    const cell = Math.floor(row / block) * size + Math.floor(column / block);
    if (isCount) cells[cell] += value;
    // A feature's 1 with itself would hide the pairs in its block.
    else if (row !== column && (Number.isNaN(cells[cell]) || Math.abs(value) > Math.abs(cells[cell]))) {
      cells[cell] = value;
    }
  });
  const note = `A cell has the ${isCount ? 'sum' : 'strongest'} of ${block} × ${block} pairs`;
  return { ...matrix, type: 'matrix', labels, block, cells, note };
}
