import {
  cellAxis,
  formatStep,
  formatValue,
  type CorrelationPicture,
  type CsvRows,
} from '../../../../src/charting/index.js';
import type { SnapshotUpdate } from '../../recording/updates.js';
import type { Context } from '../context.js';
import { create, setText } from '../dom.js';
import { titleOf } from '../model.js';
import type { Content } from '../plot/chart.js';
import { SnapshotCard } from './card.js';

const SMALLEST_LABELLED_CELL = { width: 34, height: 16 };

/** The latest correlations as a heat map: blue for positive and orange for negative. */
export class CorrelationCard extends SnapshotCard<CorrelationPicture> {
  private readonly scale = create('div', 'scale');

  constructor(context: Context, snapshot: SnapshotUpdate) {
    super(context, snapshot, 'Correlation', false);
    const ends = create('div', 'caption', ...['−1', '0', '+1'].map((text) => create('span', 'note', text)));
    this.chart.element.after(this.scale, ends);
  }

  private get size(): number {
    return Math.sqrt(this.picture.cells.length);
  }

  protected show(hasCanvas: boolean): void {
    const { size } = this;
    const { cells, groupSize, features } = this.picture;
    const [positive, negative] = this.context.palette.series;
    this.scale.style.background = `linear-gradient(to right, ${negative}, transparent, ${positive})`;
    const cellAt = (position: number): number => Math.max(0, Math.min(Math.floor(position), size - 1));
    const nameOf = (cell: number): string =>
      [...new Set([cell * groupSize, Math.min((cell + 1) * groupSize, features) - 1])].map(formatStep).join('–');
    const strength = (index: number): number => (index % (size + 1) === 0 ? -1 : Math.abs(cells[index]) || 0);
    const strongest = cells.reduce((best, _, index) => (strength(index) > strength(best) ? index : best), 0);
    const content: Content = {
      name: `${titleOf(this.snapshot.of)}: correlation of features`,
      span: [0, size],
      stops: Array.from({ length: size }, (_, cell) => cell + 0.5),
      xAxis: () => cellAxis(size, groupSize, false),
      rows: cellAxis(size, groupSize, true),
      paint: (canvas, toX, toY) => this.paint(canvas, toX, toY),
      read(x, y) {
        const index = x === undefined ? strongest : cellAt(y) * size + cellAt(x);
        const label = `${nameOf(Math.floor(index / size))} and ${nameOf(index % size)}`;
        const headings = [x === undefined ? 'Strongest pair' : 'Features', 'Correlation'];
        return { headings, rows: size > 0 ? [{ label, cells: [formatValue(cells[index])] }] : [] };
      },
    };
    this.chart.show(content, hasCanvas);
    const notes = [
      cells.some(Number.isNaN) && 'Grey is NaN: a constant or non-finite feature',
      groupSize > 1 && `A cell has the strongest of ${groupSize} × ${groupSize} pairs`,
    ];
    setText(this.note, notes.filter(Boolean).join(' · '));
  }

  protected csvRows(): CsvRows {
    const { size } = this;
    const { cells, groupSize } = this.picture;
    const starts = Array.from({ length: size }, (_, cell) => cell * groupSize);
    const rows = starts.map((start, row) => [start, ...cells.subarray(row * size, (row + 1) * size)]);
    return [['feature', ...starts], ...rows];
  }

  private paint(canvas: CanvasRenderingContext2D, toX: (x: number) => number, toY: (y: number) => number): void {
    const { size } = this;
    const { page, series } = this.context.palette;
    const [width, height] = [toX(1) - toX(0), toY(1) - toY(0)].map((length) => length / devicePixelRatio);
    const isLabelled = width >= SMALLEST_LABELLED_CELL.width && height >= SMALLEST_LABELLED_CELL.height;
    const gap = height >= 8 ? devicePixelRatio : 0;
    // Covers the grid.
    canvas.fillStyle = page.card;
    canvas.fillRect(toX(0), toY(0), toX(size) - toX(0), toY(size) - toY(0));
    canvas.textAlign = 'center';
    canvas.textBaseline = 'middle';
    this.picture.cells.forEach((value, index) => {
      const [row, column] = [Math.floor(index / size), index % size];
      const [left, right, top, bottom] = [toX(column), toX(column + 1), toY(row), toY(row + 1)].map(Math.round);
      canvas.globalAlpha = Number.isNaN(value) ? 0.3 : Math.abs(value);
      canvas.fillStyle = Number.isNaN(value) ? page.muted : series[value < 0 ? 1 : 0];
      canvas.fillRect(left, top, right - left - gap, bottom - top - gap);
      canvas.globalAlpha = 1;
      if (!isLabelled) return;
      const isInverse = value > 0.72 || (value < -0.65 && this.context.palette.scheme === 'dark');
      canvas.fillStyle = isInverse ? page.card : page.text;
      canvas.fillText(value.toFixed(2).replace('-0.00', '0.00'), (left + right) / 2, (top + bottom) / 2);
    });
  }
}
