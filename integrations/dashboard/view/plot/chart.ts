import { BehaviorSubject, skip, type Subscription } from 'rxjs';
import {
  countUpTo,
  extentOf,
  formatStep,
  formatValue,
  linearAxis,
  logAxis,
  type Axis,
  type Span,
} from '../../../../src/charting/index.js';
import type { Context } from '../context.js';
import { button, create, withAttributes } from '../dom.js';
import { Table, type Row } from '../table.js';
import { KEY_HELP, listenForGestures, type Target } from './gestures.js';
import { Plot, type Dot } from './plot.js';
import type { Scene, Shapes } from './scene.js';

const MARGIN = 0.06;

/** What a chart shows. */
export interface Content extends Shapes {
  /** Such as "loss by step", for those who cannot see it. */
  readonly name: string;
  readonly span: Span;
  /** The positions at which the arrow keys stop, in order. */
  readonly stops: readonly number[];
  readonly isLog?: boolean;
  /** In place of an axis of whole numbers. */
  readonly xAxis?: (span: Span) => Axis;
  /** In place of an axis that fits the shapes. The cursor then also moves from row to row, one unit each. */
  readonly rows?: Axis;
  /** The legend: the values at the cursor, or the latest without one. */
  read(x: number | undefined, y: number): { headings: string[]; rows: Row[]; dots?: Dot[] };
}

function valueAxis({ lines = [], bands = [], bars, isLog }: Content, span: Span): { axis: Axis; extent?: Span } {
  const all = [...lines, ...(bars ? [bars] : [])]
    .map(({ points }) => points)
    .concat(bands.flatMap(({ low, high }) => [low, high]));
  const extent = extentOf(all, span, isLog ? 0 : -Infinity);
  if (isLog) return { extent, axis: logAxis(extent ? [extent[0] / (bars ? 2 : 1), extent[1]] : [1, 10], MARGIN) };
  if (bars) return { extent, axis: linearAxis([0, (extent?.[1] || 1) * (1 + MARGIN)]) };
  return { extent, axis: linearAxis(extent ?? [0, 1], { margin: MARGIN }) };
}

/** A plot with its legend, zoom and cursor. */
export class Chart implements Target {
  plot: Plot | undefined;
  private readonly frame = withAttributes(create('div', 'plot'), {
    tabindex: '0',
    role: 'img',
    'aria-description': KEY_HELP,
  });
  private readonly reset = button('Reset zoom', 'Reset zoom', () => this.resetZoom());
  private readonly legend = new Table();
  readonly element = create('div', 'chart', this.frame, this.reset, this.legend.element);
  private readonly subscription: Subscription;
  private content: Content | undefined;
  private scene: Scene | undefined;
  private zoomed: Span | undefined;
  private focus: string | undefined;
  private cursorY = 0.5;

  /** Charts that are given the same `cursor$` share their cursor. */
  constructor(
    private readonly context: Context,
    private readonly cursor$ = new BehaviorSubject<number | undefined>(undefined),
  ) {
    this.reset.hidden = true;
    listenForGestures(this.frame, this);
    this.subscription = cursor$.pipe(skip(1)).subscribe(() => this.plot && this.showReadings());
    const { element } = this.legend;
    element.addEventListener('pointerover', ({ target }) =>
      this.setFocus((target as Element).closest('tr')?.dataset.label),
    );
    element.addEventListener('pointerleave', () => this.setFocus(undefined));
  }

  get hasRows(): boolean {
    return this.content?.rows !== undefined;
  }

  /** Without a canvas, which takes much memory, only the text is kept up. */
  show(content: Content, hasCanvas: boolean): void {
    this.content = content;
    // A resumed run may have left the zoomed steps empty.
    if (this.zoomed && (this.zoomed[0] >= content.span[1] || this.zoomed[1] <= content.span[0]))
      this.zoomed = undefined;
    const span = this.zoomed ?? content.span;
    const x = content.xAxis?.(span) ?? linearAxis(span, { whole: true });
    const { axis: y, extent } = valueAxis(content, span);
    this.scene = { ...content, x, y: content.rows ?? y, focus: this.focus };
    this.reset.hidden = this.zoomed === undefined;
    const values = extent ? `, values from ${extent.map(formatValue).join(' to ')}` : '';
    const label = `${content.name} from ${span.map(formatStep).join(' to ')}${values}${content.isLog ? ', log scale' : ''}`;
    this.frame.setAttribute('aria-label', label);

    if (hasCanvas)
      (this.plot ??= new Plot(this.frame, this.scene, this.context.palette)).show(this.scene, this.context.palette);
    else this.dropCanvas();
    this.showReadings();
  }

  cursorUnit(): number | undefined {
    const unit = this.scene?.x.toUnit(this.cursor$.value ?? NaN) ?? NaN;
    return unit >= 0 && unit <= 1 ? unit : undefined;
  }

  point(x: number | undefined, y = this.scene?.y.toUnit(this.cursorY) ?? 0): void {
    if (this.hasRows) this.cursorY = this.scene!.y.fromUnit(y);
    this.cursor$.next(x === undefined ? undefined : this.scene?.x.fromUnit(x));
  }

  move(distance: number, rows: number): void {
    if (!this.scene || !this.content) return;
    const { x, y } = this.scene;
    const stops = this.content.stops.filter((stop) => stop >= x.span[0] && stop <= x.span[1]);
    const unit = this.cursorUnit();
    const row = y.toUnit(this.cursorY - rows);
    if (this.hasRows && row > 0 && row < 1) this.cursorY -= rows;
    const place =
      unit === undefined
        ? distance < 0
          ? Infinity
          : 0
        : countUpTo(stops, x.fromUnit(unit + distance)) - (distance > 0 ? 0 : 1);
    this.cursor$.next(stops[Math.max(0, Math.min(place, stops.length - 1))]);
  }

  zoom(from: number, to: number): void {
    if (!this.scene || !this.content) return;
    const [start, end] = this.content.span;
    const span: Span = [Math.max(start, this.scene.x.fromUnit(from)), Math.min(end, this.scene.x.fromUnit(to))];
    if (span[1] - span[0] < Math.min(1, (end - start) / 1000) || this.hasRows) return;
    this.zoomed = span[0] === start && span[1] === end ? undefined : span;
    this.showAgain();
  }

  resetZoom(): void {
    this.zoomed = undefined;
    this.showAgain();
  }

  destroy(): void {
    this.subscription.unsubscribe();
    this.dropCanvas();
  }

  private dropCanvas(): void {
    this.plot?.destroy();
    this.plot = undefined;
  }

  private setFocus(label: string | undefined): void {
    if (label === this.focus) return;
    this.focus = label;
    this.showAgain();
  }

  private showAgain(): void {
    if (this.content) this.show(this.content, this.plot !== undefined);
  }

  private showReadings(): void {
    if (!this.content) return;
    const position = this.plot ? this.cursor$.value : undefined;
    const { headings, rows, dots = [] } = this.content.read(position, this.cursorY);
    this.legend.show(headings, rows);
    this.plot?.showCursor(this.hasRows ? undefined : position, position === undefined ? [] : dots);
  }
}
