import { cellAxis } from './cell-axes.js';
import { formatShare, formatValue } from '../../series/index.js';
import type { MatrixPanel } from '../../statistics/panels.js';
import type { Palette } from '../palette.js';
import type { Paint, Scene } from '../plot/scene.js';

const SMALLEST_LABELLED_HEIGHT = 16;

/** Correlations are blue if positive and orange if negative. Counts are blue on the diagonal and orange off it, with the row of the `chosen` class marked. */
export function matrixScene(name: string, panel: MatrixPanel, palette: Palette, chosen: number | undefined): Scene {
  const { labels, cells, scale, headings, block } = panel;
  const size = labels.length;
  const isCount = scale === 'count';
  const rowOf = (index: number): number => Math.floor(index / size);
  const totals = labels.map((_, row) => cells.subarray(row * size, (row + 1) * size).reduce((a, b) => a + b, 0));
  const strengthOf = (index: number): number =>
    isCount ? cells[index] / totals[rowOf(index)] || 0 : Math.abs(cells[index]);
  const isDiagonal = (index: number): boolean => index % (size + 1) === 0;
  // The diagonal of a matrix of blocks has real pairs.
  const isTrivial = (index: number): boolean => isDiagonal(index) && (isCount || cells[index] === 1);
  const marked = isCount && chosen !== undefined ? Math.floor(chosen / block) : undefined;
  const isPassedOver = (index: number): boolean => isTrivial(index) || (marked ?? rowOf(index)) !== rowOf(index);
  const rankOf = (index: number): number => (isPassedOver(index) ? -1 : Math.abs(cells[index]) || 0);
  const notable = cells.reduce((best, _, index) => (rankOf(index) > rankOf(best) ? index : best), 0);

  const paint: Paint = (canvas, toX, toY) => {
    const { page, series } = palette;
    const height = (toY(1) - toY(0)) / devicePixelRatio;
    const gap = height >= 8 ? devicePixelRatio : 0;
    canvas.textAlign = 'center';
    canvas.textBaseline = 'middle';
    cells.forEach((value, index) => {
      const [row, column] = [rowOf(index), index % size];
      const [left, right, top, bottom] = [toX(column), toX(column + 1), toY(row), toY(row + 1)].map(Math.round);
      const isOrange = isCount ? !isDiagonal(index) : value < 0;
      canvas.globalAlpha = Number.isNaN(value) ? 0.3 : strengthOf(index) ** (isCount ? 0.7 : 1);
      canvas.fillStyle = Number.isNaN(value) ? page.muted : series[Number(isOrange)];
      canvas.fillRect(left, top, right - left - gap, bottom - top - gap);
      const isInverse = canvas.globalAlpha > 0.68 && (!isOrange || palette.scheme === 'dark');
      canvas.globalAlpha = 1;
      if (height < SMALLEST_LABELLED_HEIGHT) return;
      const text = isCount ? formatValue(value) : value.toFixed(2).replace('-0.00', '0.00');
      canvas.fillStyle = isInverse ? page.card : page.text;
      if (canvas.measureText(text).width < right - left - 2)
        canvas.fillText(text, (left + right) / 2, (top + bottom) / 2);
    });
    if (marked === undefined) return;
    canvas.strokeStyle = page.text;
    canvas.lineWidth = 1.5 * devicePixelRatio;
    const inset = canvas.lineWidth / 2;
    canvas.strokeRect(toX(0) + inset, toY(marked), toX(size) - toX(0) - 2 * inset, toY(marked + 1) - toY(marked));
  };
  const stops = labels.map((_, cell) => cell + 0.5);
  const cellAt = (position: number): number => Math.max(0, Math.min(Math.floor(position), size - 1));
  return {
    name: `${name} by ${headings[1].toLowerCase()}`,
    xName: headings[1],
    span: [0, size],
    stops,
    yStops: stops,
    xAxis: (span) => cellAxis(labels, span, false),
    yAxis: cellAxis(labels, [0, size], true, marked),
    paint,
    read(place) {
      if (!place && isCount && rankOf(notable) <= 0) {
        return { facts: [['Mistakes', marked === undefined ? 'none' : `none for ${labels[marked]}`]] };
      }
      const index = place ? cellAt(place.y ?? 0) * size + cellAt(place.x) : notable;
      const texts = [labels[rowOf(index)], labels[index % size], formatValue(cells[index])];
      const atRest = isCount
        ? [marked === undefined ? 'Most mistaken' : 'Chosen', 'Most taken for']
        : ['Strongest pair'];
      const facts = headings.map((heading, at) => [(!place && atRest[at]) || heading, texts[at]] as const);
      return { facts: isCount ? [...facts, ['Of its row', formatShare(strengthOf(index))]] : facts };
    },
  };
}
