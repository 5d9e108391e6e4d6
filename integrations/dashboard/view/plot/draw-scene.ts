import { countUpTo, type Points } from '../../../../src/charting/index.js';
import type { Band, Bars, Line, Marks, Scene } from './scene.js';

/** A canvas, the box of the plot in it, and its pixels for one CSS pixel. */
export interface Surface {
  readonly canvas: CanvasRenderingContext2D;
  readonly box: { left: number; top: number; width: number; height: number };
  readonly ratio: number;
}

interface Pen extends Surface {
  toX(x: number): number;
  toY(y: number): number;
  /** The indexes of the points in view, with one more on either side. */
  inView(points: Points): [start: number, end: number];
}

const OUT_OF_FOCUS = 0.15;
const MARK_RADIUS = 4;

/** Calls `visit` for each stretch of indexes that can be drawn. */
function forEachStretch(
  [start, end]: [number, number],
  canDraw: (index: number) => boolean,
  visit: (from: number, to: number) => void,
): void {
  for (let from = start; from < end; from++) {
    let to = from;
    while (to < end && canDraw(to)) to++;
    if (to > from) visit(from, to);
    from = to;
  }
}

/** Of the points in one column of pixels, only the ends and the extremes can be seen. */
function trace({ canvas, toX, toY }: Pen, { x, y }: Points, from: number, to: number): void {
  for (let first = from, last = from; first < to; first = ++last) {
    const left = toX(x[first]);
    let [low, high] = [y[first], y[first]];
    while (last + 1 < to && toX(x[last + 1]) < Math.floor(left) + 1) {
      last++;
      low = Math.min(low, y[last]);
      high = Math.max(high, y[last]);
    }
    canvas.lineTo(left, toY(y[first]));
    if (last > first) for (const value of [low, high, y[last]]) canvas.lineTo(left, toY(value));
  }
}

function drawLine(pen: Pen, { points, width, dash = [] }: Line): void {
  const { canvas, ratio, toX, toY } = pen;
  canvas.lineWidth = width * ratio;
  canvas.setLineDash(dash.map((length) => length * ratio));
  forEachStretch(
    pen.inView(points),
    (index) => Number.isFinite(toY(points.y[index])),
    (from, to) => {
      canvas.beginPath();
      trace(pen, points, from, to);
      canvas.stroke();
      // A point between gaps would have no length.
      if (toX(points.x[to - 1]) - toX(points.x[from]) >= 1) return;
      canvas.beginPath();
      canvas.arc(toX(points.x[to - 1]), toY(points.y[to - 1]), 1.5 * width * ratio, 0, 2 * Math.PI);
      canvas.fill();
    },
  );
}

function drawBand({ canvas, box, toX, toY, inView }: Pen, { low, high }: Band): void {
  const canDraw = (index: number): boolean => Number.isFinite(low.y[index]) && Number.isFinite(toY(high.y[index]));
  // On a log scale, a band may reach below 0.
  const bottom = (value: number): number => (Number.isFinite(toY(value)) ? toY(value) : box.top + box.height);
  forEachStretch(inView(low), canDraw, (from, to) => {
    canvas.beginPath();
    if (to - from === 1) {
      const top = toY(high.y[from]);
      canvas.rect(toX(low.x[from]) - 3, top, 6, bottom(low.y[from]) - top);
    } else {
      for (let index = from; index < to; index++) canvas.lineTo(toX(high.x[index]), toY(high.y[index]));
      for (let index = to - 1; index >= from; index--) canvas.lineTo(toX(low.x[index]), bottom(low.y[index]));
    }
    canvas.fill();
  });
}

function drawBars({ canvas, box, ratio, toX, toY, inView }: Pen, { points }: Bars): void {
  const [start, end] = inView(points);
  const bottom = box.top + box.height;
  for (let index = start; index < end; index++) {
    if (!(points.y[index] > 0)) continue;
    const left = Math.round(toX(points.x[index]));
    const width = Math.round(toX(points.x[index] + 1)) - left;
    // A rare bin must not look empty.
    const height = Math.max(bottom - toY(points.y[index]), ratio);
    canvas.fillRect(left, bottom - height, width > 4 * ratio ? width - ratio : Math.max(width, 1), height);
  }
}

function drawMarks({ canvas, box, ratio, toX, inView }: Pen, { points }: Marks): void {
  const radius = MARK_RADIUS * ratio;
  const [start, end] = inView(points);
  const drawnAt = new Map<string, number>();
  canvas.lineWidth = 1.6 * ratio;
  canvas.setLineDash([]);
  for (let index = start; index < end; index++) {
    const [x, value] = [toX(points.x[index]), points.y[index]];
    const kind = Number.isNaN(value) ? 'cross' : value > 0 ? 'up' : 'down';
    if (x < box.left - 1 || x > box.left + box.width + 1 || x - (drawnAt.get(kind) ?? -Infinity) < 2.5 * radius)
      continue;
    drawnAt.set(kind, x);
    const y = kind === 'down' ? box.top + box.height - radius : box.top + radius;
    const tip = kind === 'down' ? radius : -radius;
    canvas.beginPath();
    if (kind === 'cross') {
      for (const side of [-radius, radius]) {
        canvas.moveTo(x - side, y - radius);
        canvas.lineTo(x + side, y + radius);
      }
      canvas.stroke();
    } else {
      canvas.moveTo(x, y + tip);
      for (const side of [-radius, radius]) canvas.lineTo(x + side, y - tip);
      canvas.fill();
    }
  }
}

export function drawScene(surface: Surface, scene: Scene): void {
  const { canvas, box, ratio } = surface;
  // Far outside the plot, a canvas would overflow its float32 coordinates, and dash a line for ever.
  const near = (unit: number): number => (Number.isFinite(unit) ? Math.max(-1e3, Math.min(unit, 1e3)) : NaN);
  const pen: Pen = {
    ...surface,
    toX: (x) => box.left + near(scene.x.toUnit(x)) * box.width,
    toY: (y) => box.top + (1 - near(scene.y.toUnit(y))) * box.height,
    inView: ({ x }) => {
      let start = countUpTo(x, scene.x.span[0]) - 1;
      while (start > 0 && x[start] === scene.x.span[0]) start--;
      return [Math.max(0, start), Math.min(x.length, countUpTo(x, scene.x.span[1]) + 1)];
    },
  };
  function each<Shape extends Line | Band | Bars>(
    shapes: readonly Shape[] = [],
    draw: (pen: Pen, shape: Shape) => void,
  ): void {
    for (const shape of shapes) {
      const isDimmed = scene.focus !== undefined && shape.label !== undefined && shape.label !== scene.focus;
      canvas.globalAlpha = (shape.opacity ?? 1) * (isDimmed ? OUT_OF_FOCUS : 1);
      canvas.fillStyle = canvas.strokeStyle = shape.colour;
      draw(pen, shape);
    }
  }

  canvas.save();
  canvas.lineJoin = 'round';
  const room = (MARK_RADIUS + 1) * ratio;
  canvas.beginPath();
  canvas.rect(box.left - room, box.top - room, box.width + 2 * room, box.height + 2 * room);
  canvas.clip();
  scene.paint?.(canvas, pen.toX, pen.toY);
  each(scene.bands, drawBand);
  each(scene.bars && [scene.bars], drawBars);
  each(scene.lines, drawLine);
  each(scene.marks, drawMarks);
  canvas.restore();
}
