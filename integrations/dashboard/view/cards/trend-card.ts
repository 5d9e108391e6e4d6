import {
  bucketPoints,
  formatStep,
  formatValue,
  keptPoints,
  filterPoints,
  LAST,
  MAX,
  MIN,
  nearestIndex,
  spanOf,
  type CsvRows,
  type Points,
  type SpreadPicture,
} from '../../../../src/charting/index.js';
import type { SnapshotUpdate, Source, Trend } from '../../recording/updates.js';
import { streamColour, type Context } from '../context.js';
import { create, setText } from '../dom.js';
import { titleOf, type Series } from '../model.js';
import type { Content } from '../plot/chart.js';
import { Card } from './card.js';
import { FeatureChoice } from './feature-choice.js';
import { SPREAD_COLUMNS, SPREAD_SUBJECTS, spreadShapes } from './spread-shapes.js';

type Figure = Trend['figure'];

/** The spread of a snapshot over time, for all features together or for one. */
export class TrendCard extends Card {
  readonly sources: readonly Source[];
  private readonly kind: SpreadPicture['kind'];
  private readonly isAveraged: boolean;
  private readonly rows: Partial<Record<Figure, Series>>[] = [];
  private readonly choice = new FeatureChoice(() => this.draw(true));

  constructor(context: Context, { of, picture }: SnapshotUpdate) {
    super(context, { sharesCursor: true });
    this.sources = [of];
    this.kind = picture.kind as SpreadPicture['kind'];
    this.isAveraged = this.kind === 'quantiles' && picture.features > 1;
    const subject = `${SPREAD_SUBJECTS[this.kind]} over time`;
    this.setTitle(titleOf(of), `${titleOf(of)}: ${subject}`);
    this.caption.append(create('p', 'note', subject), this.choice.element);
  }

  add(series: Series<Trend>): void {
    (this.rows[series.of.row] ??= {})[series.of.figure] = series;
  }

  private buckets(figure: Figure): Float64Array {
    return this.rows[this.choice.row]?.[figure]?.buckets ?? new Float64Array();
  }

  /** A thinned band encloses all that it stands for, and a thinned centre keeps its extremes. */
  private drawn(figure: Figure): Points {
    if (figure === 'centre') return keptPoints(this.buckets(figure));
    return bucketPoints(this.buckets(figure), figure === 'low' || figure === 'innerLow' ? MIN : MAX);
  }

  private get columns(): Points[] {
    return SPREAD_COLUMNS[this.kind].map(([figure]) => bucketPoints(this.buckets(figure), LAST));
  }

  protected show(hasCanvas: boolean): void {
    this.choice.offer(this.rows.length);
    const { columns, context } = this;
    const colour = streamColour(context, this.sources[0].stream);
    const centre = bucketPoints(this.buckets('centre'), LAST);
    const faults = (['centre', 'partial'] as const).map((figure) =>
      filterPoints(keptPoints(this.buckets(figure)), (value) => !Number.isFinite(value)),
    );
    const headings = ['Step', ...SPREAD_COLUMNS[this.kind].map(([, heading]) => heading)];
    const content: Content = {
      ...spreadShapes((figure) => this.drawn(figure), colour),
      name: `${titleOf(this.sources[0])} by step`,
      span: spanOf([this.drawn('centre')]) ?? [0, 1],
      stops: centre.x,
      isLog: this.isLog,
      marks: faults.map((points) => ({ points, colour: context.palette.page.bad })),
      read(position) {
        if (columns.some(({ x }) => x.length === 0)) return { headings, rows: [] };
        const index = nearestIndex(centre, position ?? Infinity);
        const [x, y] = [centre.x[index], centre.y[index]];
        const cells = columns.map((column) => formatValue(column.y[nearestIndex(column, x)]));
        return { headings, rows: [{ label: formatStep(x), cells }], dots: [{ x, y, colour }] };
      },
    };
    this.chart.show(content, hasCanvas);
    const firstFault = spanOf(faults)?.[0];
    const consequence = faults[1].x.length > 0 ? '; such features are left out here' : '';
    setText(
      this.alert,
      firstFault === undefined ? '' : `First non-finite at step ${formatStep(firstFault)}${consequence}`,
    );
    setText(this.note, this.isAveraged && this.choice.row === 0 ? 'Each quantile is averaged over the features' : '');
  }

  protected csvRows(): CsvRows {
    const { columns } = this;
    const rows = columns[0].x.map((step, index) => [step, ...columns.map(({ y }) => y[index] ?? NaN)]);
    return [['step', ...SPREAD_COLUMNS[this.kind].map(([, heading]) => heading.toLowerCase())], ...rows];
  }
}
