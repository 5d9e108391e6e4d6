import type uPlot from 'uplot';
import { nearestIndex, type Span } from '../../series/index.js';
import { loadUplot } from '../../generated/uplot.js';
import type { Palette } from '../palette.js';
import { drawMarks } from './draw-marks.js';
import { placeUnder } from './pointing.js';
import type { FittedScene, Place } from './scene.js';
import { bandsOf, seriesOf, seriesOptions, unitsOf, type PlotSeries } from './uplot-series.js';

const FONT = '11px Inter, system-ui, sans-serif';
const DIGIT_WIDTH = 6.8;
const OUT_OF_FOCUS = 0.15;
const SHORTEST_DRAG = 6;

let Uplot: typeof uPlot | undefined;

/** What a pointer does on a plot. `undefined` is a pointer that has left, or a zoom that is reset. */
export interface PlotEvents {
  onPoint(place: Place | undefined): void;
  onZoom(span: Span | undefined): void;
}

/** uPlot listens only to the mouse, so it is told of a finger as if that were one. */
function followTouch(over: HTMLElement): void {
  const types = {
    pointerdown: ['mouseenter', 'mousemove', 'mousedown'],
    pointermove: ['mousemove'],
    pointerup: ['mouseup'],
  };
  for (const [pointerType, mouseTypes] of Object.entries(types)) {
    over.addEventListener(pointerType, (event) => {
      const { pointerType: device, clientX, clientY } = event as PointerEvent;
      if (device === 'mouse') return;
      const init = { clientX, clientY, movementX: 1, bubbles: true, composed: true };
      for (const type of mouseTypes) over.dispatchEvent(new MouseEvent(type, init));
    });
  }
}

/** A uPlot of a scene. It is in the mode where each series has x values of its own, as runs do. */
export class Plot {
  private plot: uPlot | undefined;
  private fitted!: FittedScene;
  private palette!: Palette;
  private series: PlotSeries[] = [];
  private looks = '';
  private isUnderPointer = false;
  private pointed: { key: string; fitted: FittedScene; place: Place } | undefined;

  constructor(
    private readonly parent: HTMLElement,
    private readonly events: PlotEvents,
  ) {}

  /** The lines that are not of the row `focus` are dimmed. */
  show(fitted: FittedScene, palette: Palette, focus: string | undefined): void {
    this.fitted = fitted;
    this.palette = palette;
    this.series = seriesOf(fitted);
    // uPlot needs a series.
    if (this.series.length === 0)
      this.series = [{ key: undefined, look: { colour: '', alpha: 0, width: 0 }, data: [[], []] }];
    const data = [null, ...this.series.map((series) => series.data)] as unknown as uPlot.AlignedData;
    const looks = JSON.stringify(this.series.map(({ look }) => look));
    if (looks !== this.looks) {
      this.destroy();
      this.plot = this.create(data);
      this.looks = looks;
    }
    const plot = this.plot!;
    this.series.forEach(({ key, look }, index) => {
      plot.series[index + 1].alpha = look.alpha * (focus === undefined || key === focus ? 1 : OUT_OF_FOCUS);
    });
    // In a batch it draws at once, so the view can tell what a drawing costs.
    plot.batch(() => {
      plot.setData(data, false);
      plot.setSize(this.measure());
    });
  }

  resize(): void {
    const size = this.measure();
    if (size.width !== this.plot?.width || size.height !== this.plot.height) this.plot?.setSize(size);
  }

  /** For a place that was reached by the keyboard, or in another chart. */
  showCursor(place: Place | undefined): void {
    const { plot, fitted } = this;
    if (plot === undefined || this.isUnderPointer) return;
    const unit = fitted.x.toUnit(place?.x ?? NaN);
    const top = place?.y === undefined ? 0 : plot.valToPos(fitted.y.toUnit(place.y), 'y');
    plot.setCursor(unit >= 0 && unit <= 1 ? { left: plot.valToPos(unit, 'x'), top } : { left: -10, top: -10 }, false);
  }

  /** The keyboard has taken over. */
  releasePointer(): void {
    this.isUnderPointer = false;
  }

  destroy(): void {
    this.plot?.destroy();
  }

  private create(data: uPlot.AlignedData): uPlot {
    const Loaded = (Uplot ??= loadUplot() as typeof uPlot);
    const unit: uPlot.Scale = { time: false, auto: false, range: [0, 1], min: 0, max: 1 };
    const barWidth = (): number => this.fitted.x.toUnit(1) - this.fitted.x.toUnit(0);
    const options: uPlot.Options = {
      ...this.measure(),
      mode: 2,
      padding: [8, 16, 0, 0],
      scales: { x: unit, y: { ...unit } },
      series: [{}, ...this.series.map((series) => seriesOptions(series, Loaded, barWidth))],
      bands: bandsOf(this.fitted),
      axes: [this.axis('x'), this.axis('y')],
      legend: { show: false },
      cursor: {
        y: this.fitted.scene.yStops !== undefined,
        drag: { x: true, y: false, setScale: false, dist: SHORTEST_DRAG },
        points: { size: 8, width: 0, fill: (_, index) => this.series[index - 1].look.colour },
        dataIdx: (plot, index) => this.dotOf(plot, index),
        bind: { dblclick: () => () => (this.events.onZoom(undefined), null) },
      },
      hooks: {
        drawAxes: [(plot) => this.paint(plot)],
        draw: [(plot) => drawMarks(plot, this.fitted, Loaded.pxRatio)],
        setCursor: [(plot) => this.onCursor(plot)],
        setSelect: [(plot) => this.onSelect(plot)],
      },
    };
    const plot = new Loaded(options, data, this.parent);
    plot.over.addEventListener('mousemove', () => (this.isUnderPointer = true), { capture: true });
    followTouch(plot.over);
    return plot;
  }

  private paint({ ctx: canvas, bbox }: uPlot): void {
    const { scene, x, y } = this.fitted;
    if (scene.paint === undefined) return;
    canvas.save();
    canvas.beginPath();
    canvas.rect(bbox.left, bbox.top, bbox.width, bbox.height);
    canvas.clip();
    canvas.fillStyle = this.palette.page.card;
    canvas.fill();
    const toX = (value: number): number => bbox.left + x.toUnit(value) * bbox.width;
    scene.paint(canvas, toX, (value) => bbox.top + (1 - y.toUnit(value)) * bbox.height);
    canvas.restore();
  }

  private dotOf(plot: uPlot, index: number): number | null {
    if (!this.series[index - 1]?.hasDot) return null;
    const [x] = unitsOf(plot, index);
    const across = this.isUnderPointer
      ? this.fitted.x.toUnit(this.placeOf(plot).x)
      : plot.posToVal(plot.cursor.left!, 'x');
    const nearest = nearestIndex({ x }, across);
    return x[nearest] >= 0 && x[nearest] <= 1 ? nearest : null;
  }

  private onCursor(plot: uPlot): void {
    if (!this.isUnderPointer) return;
    this.isUnderPointer = (plot.cursor.left ?? -1) >= 0;
    this.events.onPoint(this.isUnderPointer ? this.placeOf(plot) : undefined);
  }

  /** It is kept, as the dot of each line asks for it. */
  private placeOf(plot: uPlot): Place {
    const { left = -1, top = -1 } = plot.cursor;
    const { fitted } = this;
    const key = `${left} ${top}`;
    if (this.pointed?.key !== key || this.pointed.fitted !== fitted) {
      const place = placeUnder(fitted, plot.posToVal(left, 'x'), plot.posToVal(top, 'y'), plot.over.clientWidth);
      this.pointed = { key, fitted, place };
    }
    return this.pointed.place;
  }

  private onSelect(plot: uPlot): void {
    const { left, width } = plot.select;
    if (width < SHORTEST_DRAG) return;
    const [from, to] = [left, left + width].map((position) => this.fitted.x.fromUnit(plot.posToVal(position, 'x')));
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    this.events.onZoom([from, to]);
  }

  private measure(): { width: number; height: number } {
    return { width: Math.max(this.parent.clientWidth, 120), height: Math.max(this.parent.clientHeight, 120) };
  }

  private axis(name: 'x' | 'y'): uPlot.Axis {
    let labels: string[] = [];
    const widest = (): number => DIGIT_WIDTH * Math.max(3, ...labels.map(({ length }) => length));
    const splits = ({ width, height }: uPlot): number[] => {
      const axis = this.fitted[name];
      const ticks = axis.ticks(name === 'x' ? width / 62 : height / 30);
      labels = ticks.map(({ label }) => label);
      const units = ticks.map(({ value }) => axis.toUnit(value));
      if (name === 'y') return units;
      // A label that would touch the next one or be cut by the edge is left out.
      const every = Math.ceil((ticks.length * (widest() + 8)) / (width - 50));
      const fits = (index: number): boolean =>
        (1 - units[index]) * (width - 50) + 16 >= (labels[index].length * DIGIT_WIDTH) / 2;
      const needed = ticks.findIndex(({ isNeeded }) => isNeeded);
      const isInTurn = (index: number): boolean => (index - Math.max(needed, 0)) % every === 0;
      labels = labels.map((label, index) => (index === needed || (isInTurn(index) && fits(index)) ? label : ''));
      return units;
    };
    return {
      scale: name,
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
