// Axes whose unit is one bin or one cell.
import { linearAxis, type Axis } from './axis.js';
import { formatStep, formatValue } from './format.js';
import type { Span } from './points.js';

/** Labelled with round values where the edges are evenly spaced, and otherwise with edges. */
export function binAxis(edges: Float64Array, span: Span): Axis {
  const axis = linearAxis(span, { whole: true });
  const width = (edges[edges.length - 1] - edges[0]) / (edges.length - 1);
  const valueAt = (bin: number): number => edges[0] + bin * width;
  const isEven = edges.every((edge, bin) => Math.abs(edge - valueAt(bin)) <= width / 100);
  function ticks(count: number): ReturnType<Axis['ticks']> {
    if (isEven) {
      const values = linearAxis([valueAt(span[0]), valueAt(span[1])]).ticks(count);
      return values.map(({ value, label }) => ({ value: (value - edges[0]) / width, label }));
    }
    const atEdges = axis.ticks(count).filter(({ value }) => Number.isInteger(value));
    return atEdges.map(({ value }) => ({ value, label: formatValue(edges[value]) }));
  }
  return { ...axis, ticks };
}

/** Labels the middle of a cell with its first feature. Rows go `downward`, as those of a matrix do. */
export function cellAxis(cells: number, groupSize: number, downward: boolean): Axis {
  const size = Math.max(cells, 1);
  const flip = (unit: number): number => (downward ? 1 - unit : unit);
  const features = linearAxis([0, size * groupSize], { whole: true });
  return {
    span: [0, size],
    toUnit: (value) => flip(value / size),
    fromUnit: (unit) => flip(unit) * size,
    ticks: (count) =>
      features
        .ticks(size <= 10 ? 10 : count)
        .filter(({ value }) => value < cells * groupSize)
        .map(({ value }) => ({ value: (value + 0.5) / groupSize, label: formatStep(value) })),
  };
}
