import type uPlot from 'uplot';
import { loadUplot } from '../../generated/uplot.js';
import { create } from '../dom.js';
import type { Palette } from '../palette.js';
import { drawScene } from './draw-scene.js';
import type { Scene } from './scene.js';

const FONT = '11px Inter, system-ui, sans-serif';
const DIGIT_WIDTH = 6.8;

let Uplot: typeof uPlot | undefined;

/** A dot on a line, at the cursor. */
export interface Dot {
  readonly x: number;
  readonly y: number;
  readonly colour: string;
}

/**
 * A uPlot, which lays out the axes, grid, cursor and selection. Its own series must share their x values, which runs
 * do not, so the shapes are drawn in its hook, on scales that go from 0 to 1.
 */
export class Plot {
  private readonly plot: uPlot;
  private readonly dots = create('div');

  constructor(
    private readonly parent: HTMLElement,
    private scene: Scene,
    private palette: Palette,
  ) {
    const Loaded = (Uplot ??= loadUplot() as typeof uPlot);
    const unit: uPlot.Scale = { time: false, auto: false, range: [0, 1] };
    const unbound = (): null => null;
    const options: uPlot.Options = {
      ...this.measure(),
      padding: [8, 14, 0, 0],
      scales: { x: unit, y: unit },
      series: [{}, { paths: unbound, points: { show: false } }],
      axes: [this.axis('x'), this.axis('y')],
      legend: { show: false },
      // Gestures come as pointer events and keys instead, which also serve touch screens and keyboards.
      cursor: {
        y: false,
        points: { show: false },
        bind: { mousedown: unbound, mousemove: unbound, mouseenter: unbound, mouseleave: unbound, dblclick: unbound },
      },
      hooks: { draw: [({ ctx, bbox }) => drawScene({ canvas: ctx, box: bbox, ratio: Loaded.pxRatio }, this.scene)] },
    };
    this.plot = new Loaded(
      options,
      [
        [0, 1],
        [0, 1],
      ],
      parent,
    );
    this.plot.over.append(this.dots);
  }

  show(scene: Scene, palette: Palette): void {
    this.scene = scene;
    this.palette = palette;
    const { plot } = this;
    const size = this.measure();
    // In a batch it draws at once, so the view can tell what a drawing costs.
    plot.batch(() =>
      size.width === plot.width && size.height === plot.height ? plot.redraw(false, true) : plot.setSize(size),
    );
  }

  /** Where a pointer is in the plot, from 0 to 1 along each axis. */
  locate({ clientX, clientY }: MouseEvent): { x: number; y: number } {
    const { left, bottom, width, height } = this.plot.over.getBoundingClientRect();
    const within = (unit: number): number => Math.max(0, Math.min(unit, 1));
    return { x: within((clientX - left) / width), y: within((bottom - clientY) / height) };
  }

  showCursor(position: number | undefined, dots: readonly Dot[]): void {
    const { x, y } = this.scene;
    const isInside = (unit: number): boolean => unit >= 0 && unit <= 1;
    const unit = x.toUnit(position ?? NaN);
    this.plot.setCursor(isInside(unit) ? { left: unit * this.width, top: 0 } : { left: -10, top: -10 }, false);
    const visible = dots.filter((dot) => isInside(x.toUnit(dot.x)) && isInside(y.toUnit(dot.y)));
    this.dots.replaceChildren(
      ...visible.map((dot) => {
        const element = create('span', 'dot');
        const [left, top] = [x.toUnit(dot.x), 1 - y.toUnit(dot.y)].map((share) => `${100 * share}%`);
        Object.assign(element.style, { left, top, background: dot.colour });
        return element;
      }),
    );
  }

  /** Shades the part between two positions from 0 to 1. */
  showSelection(from: number, to: number): void {
    const [left, width] = [Math.min(from, to), Math.abs(to - from)].map((unit) => unit * this.width);
    this.plot.setSelect({ left, width, top: 0, height: this.plot.height }, false);
  }

  destroy(): void {
    this.plot.destroy();
  }

  private get width(): number {
    return this.plot.bbox.width / Uplot!.pxRatio;
  }

  private measure(): { width: number; height: number } {
    return { width: Math.max(this.parent.clientWidth, 120), height: Math.max(this.parent.clientHeight, 120) };
  }

  private axis(name: 'x' | 'y'): uPlot.Axis {
    let labels: string[] = [];
    const widest = (): number => DIGIT_WIDTH * Math.max(3, ...labels.map(({ length }) => length));
    const splits = ({ width, height }: uPlot): number[] => {
      const axis = this.scene[name];
      const ticks = axis.ticks(name === 'x' ? width / 62 : height / 30);
      labels = ticks.map(({ label }) => label);
      const every = name === 'x' ? Math.ceil((ticks.length * (widest() + 8)) / (width - 50)) : 1;
      labels = labels.map((label, index) => (index % every === 0 ? label : ''));
      return ticks.map(({ value }) => axis.toUnit(value));
    };
    return {
      font: FONT,
      stroke: () => this.palette.page.muted,
      grid: { stroke: () => this.palette.page.grid, width: 1 },
      ticks: { show: false },
      gap: 6,
      size: () => (name === 'x' ? 24 : 10 + widest()),
      space: 1,
      splits,
      values: () => labels,
    };
  }
}
