import type uPlot from 'uplot';
import type { FittedScene } from './scene.js';

const SIZE = 11;

/** × for NaN and ▲ for what is too high for the axis go along the top, and ▼ for what is too low along the bottom. */
export function drawMarks({ ctx: canvas, bbox }: uPlot, { scene, x: axis, y }: FittedScene, ratio: number): void {
  const size = SIZE * ratio;
  canvas.save();
  canvas.font = `bold ${size}px system-ui, sans-serif`;
  canvas.textAlign = 'center';
  canvas.textBaseline = 'middle';
  for (const { points, colour } of scene.marks ?? []) {
    const drawnAt = new Map<string, number>();
    canvas.fillStyle = colour;
    points.y.forEach((value, index) => {
      const unit = axis.toUnit(points.x[index]);
      const left = bbox.left + unit * bbox.width;
      const height = y.toUnit(value);
      const sign = Number.isNaN(value) ? '×' : height > 1 ? '▲' : '▼';
      if (height >= 0 && height <= 1) return;
      if (unit < 0 || unit > 1 || left - (drawnAt.get(sign) ?? -Infinity) < size) return;
      drawnAt.set(sign, left);
      canvas.fillText(sign, left, bbox.top + (sign === '▼' ? bbox.height - size / 2 : size / 2));
    });
  }
  canvas.restore();
}
