import { binAxis, formatValue, type CsvRows, type HistogramPicture } from '../../../../src/charting/index.js';
import type { SnapshotUpdate } from '../../recording/updates.js';
import { streamColour, type Context } from '../context.js';
import { setText } from '../dom.js';
import { titleOf } from '../model.js';
import type { Content } from '../plot/chart.js';
import { SnapshotCard } from './card.js';
import { FeatureChoice } from './feature-choice.js';

/** The latest histogram. Its bins are drawn equally wide, so that edges which grow by a factor read well too. */
export class HistogramCard extends SnapshotCard<HistogramPicture> {
  private readonly choice = new FeatureChoice(() => this.draw(true));

  constructor(context: Context, snapshot: SnapshotUpdate) {
    super(context, snapshot, 'Histogram');
    this.caption.append(this.choice.element);
  }

  protected show(hasCanvas: boolean): void {
    const { edges, rows } = this.picture;
    this.choice.offer(rows.length);
    const { bins, below, above, nan } = rows[this.choice.row];
    const x = Array.from(bins, (_, bin) => bin);
    const fullest = bins.reduce((best, count, bin) => (count > bins[best] ? bin : best), 0);
    const colour = streamColour(this.context, this.snapshot.of.stream);
    const content: Content = {
      name: `${titleOf(this.snapshot.of)} by bin`,
      span: [0, bins.length],
      stops: x.map((bin) => bin + 0.5),
      isLog: this.isLog,
      xAxis: (span) => binAxis(edges, span),
      bars: { colour, opacity: 0.85, points: { x, y: Array.from(bins) } },
      read(position) {
        const bin = Math.min(Math.floor(position ?? fullest), bins.length - 1);
        const label = `${formatValue(edges[bin])} to ${formatValue(edges[bin + 1])}`;
        const headings = [position === undefined ? 'Fullest bin' : 'Bin', 'Count', 'Below all', 'Above all'];
        return { headings, rows: [{ label, cells: [bins[bin], below, above].map(formatValue) }] };
      },
    };
    this.chart.show(content, hasCanvas);
    setText(this.alert, nan > 0 ? `${formatValue(nan)} NaN` : '');
  }

  protected csvRows(): CsvRows {
    const { edges, rows } = this.picture;
    const { bins, below, above, nan } = rows[this.choice.row];
    return [
      ['from', 'to', 'count'],
      [-Infinity, edges[0], below],
      ...Array.from(bins, (count, bin) => [edges[bin], edges[bin + 1], count]),
      [edges[bins.length], Infinity, above],
      [NaN, NaN, nan],
    ];
  }
}
