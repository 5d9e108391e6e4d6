import {
  formatStep,
  formatValue,
  linearAxis,
  SPREAD_FIGURES,
  type CsvRows,
  type FeatureFlag,
  type Points,
  type Spread,
  type SpreadPicture,
} from '../../../../src/charting/index.js';
import type { SnapshotUpdate } from '../../recording/updates.js';
import { streamColour, type Context } from '../context.js';
import { create, setText } from '../dom.js';
import { titleOf } from '../model.js';
import type { Content } from '../plot/chart.js';
import { Table, type Row } from '../table.js';
import { SnapshotCard } from './card.js';
import { SPREAD_COLUMNS, SPREAD_SUBJECTS, spreadShapes } from './spread-shapes.js';

const MOST_ROWS = 16;

interface FeatureRow extends Row {
  readonly flag?: FeatureFlag;
  readonly spread: Spread;
}

/** Features may differ in scale by any factor, so each row's picture spans that feature's own range. */
function withRange({ label, flag, colour = '', spread }: FeatureRow): (Node | string)[] {
  const index = create('span', 'index', label);
  if (flag) {
    const badge = create('span', 'flag', flag);
    badge.dataset.flag = flag;
    return [index, badge];
  }
  if (!(spread.high > spread.low)) return [index];
  const { toUnit } = linearAxis([spread.low, spread.high]);
  const percent = (unit: number): string => `${100 * Math.max(0, Math.min(unit, 1))}%`;
  const [box, centre] = [create('span'), create('span')];
  Object.assign(box.style, { left: percent(toUnit(spread.innerLow)), right: percent(1 - toUnit(spread.innerHigh)) });
  centre.style.left = percent(toUnit(spread.centre));
  const range = create('span', 'range', box, centre);
  range.style.color = colour;
  return [index, range];
}

/** The latest spread of each feature: a table for a few, and a chart for many. */
export class ProfileCard extends SnapshotCard<SpreadPicture> {
  private readonly table = new Table<FeatureRow>(withRange);

  constructor(context: Context, snapshot: SnapshotUpdate, kind: SpreadPicture['kind']) {
    const subject = `${SPREAD_SUBJECTS[kind]}${snapshot.picture.features > 1 ? ' by feature' : ''}`;
    super(context, snapshot, subject, snapshot.picture.features > MOST_ROWS);
    this.chart.element.after(create('div', 'features', this.table.element));
  }

  protected show(hasCanvas: boolean): void {
    const { features, groupSize, figures, kind } = this.picture;
    const colour = streamColour(this.context, this.snapshot.of.stream);
    const headings = ['Feature', ...SPREAD_COLUMNS[kind].map(([, heading]) => heading)];
    const isTable = features <= MOST_ROWS;
    this.table.element.hidden = !isTable;
    this.chart.element.hidden = isTable;
    if (isTable)
      this.table.show(
        headings,
        Array.from(figures.centre, (_, group) => ({ ...this.row(group), colour })),
      );
    else this.showChart(headings, colour, hasCanvas);

    const groups = groupSize > 1 && `Bands enclose groups of ${formatStep(groupSize)} features`;
    const notes = isTable ? [] : [this.describe('constant'), this.describe('empty'), groups];
    setText(this.alert, isTable ? '' : this.describe('non-finite'));
    setText(this.note, notes.filter(Boolean).join(' · '));
  }

  protected csvRows(): CsvRows {
    const { figures, kind, groupSize, features } = this.picture;
    const columns = SPREAD_COLUMNS[kind];
    const rows = Array.from(figures.centre, (_, group) => [
      group * groupSize,
      Math.min((group + 1) * groupSize, features) - 1,
      ...columns.map(([figure]) => figures[figure][group]),
    ]);
    return [['first feature', 'last feature', ...columns.map(([, heading]) => heading.toLowerCase())], ...rows];
  }

  private row(group: number): FeatureRow {
    const { figures, flagged, groupSize, features, kind } = this.picture;
    const ends = new Set([group * groupSize, Math.min((group + 1) * groupSize, features) - 1]);
    const flag = (Object.keys(flagged) as FeatureFlag[]).find((name) => flagged[name].groups.includes(group));
    const spread = Object.fromEntries(SPREAD_FIGURES.map((name) => [name, figures[name][group]])) as unknown as Spread;
    // A figure that is simply unknown, as the range of stats from elsewhere is, is no fault.
    const text = (value: number): string => (Number.isNaN(value) && flag !== 'non-finite' ? '–' : formatValue(value));
    const cells = SPREAD_COLUMNS[kind].map(([name]) => text(spread[name]));
    return { label: [...ends].map(formatStep).join('–'), cells, flag, spread };
  }

  private describe(flag: FeatureFlag): string {
    const { count, features } = this.picture.flagged[flag];
    if (count === 0) return '';
    const sign = { constant: '▼ ', 'non-finite': '× ', empty: '' }[flag];
    return `${sign}${formatStep(count)} ${flag}: ${features.join(', ')}${count > features.length ? ', …' : ''}`;
  }

  private showChart(headings: string[], colour: string, hasCanvas: boolean): void {
    const { features, groupSize, figures, flagged } = this.picture;
    const x = Array.from(figures.centre, (_, group) => group * groupSize);
    const marked = (flag: FeatureFlag, value: number): Points => {
      const { groups } = flagged[flag];
      return { x: groups.map((group) => x[group]), y: groups.map(() => value) };
    };
    const { warning, bad } = this.context.palette.page;
    const read: Content['read'] = (position = 0) => {
      const group = Math.max(0, Math.min(Math.round(position / groupSize), x.length - 1));
      return { headings, rows: [this.row(group)], dots: [{ x: x[group], y: figures.centre[group], colour }] };
    };
    const marks = [
      { colour: warning, points: marked('constant', -Infinity) },
      { colour: bad, points: marked('non-finite', NaN) },
    ];
    const shapes = spreadShapes((name) => ({ x, y: Array.from(figures[name]) }), colour);
    const name = `${titleOf(this.snapshot.of)} by feature`;
    this.chart.show({ ...shapes, name, span: [0, features - 1], stops: x, isLog: this.isLog, marks, read }, hasCanvas);
  }
}
