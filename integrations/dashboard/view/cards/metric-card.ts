import { countOf, filterPoints, formatStep, spacingOf, spanOf, type CsvRows } from '../../../../src/charting/index.js';
import type { Source } from '../../recording/updates.js';
import type { Context } from '../context.js';
import { setText } from '../dom.js';
import type { Series } from '../model.js';
import type { Content } from '../plot/chart.js';
import { Card } from './card.js';
import { curvesOf } from './curves.js';
import { meanTraces, runTraces, type Run } from './metric-traces.js';

function describeNonFinite(runs: readonly Run[]): string {
  const affected = runs.filter(({ nonFinite }) => nonFinite.x.length > 0);
  if (affected.length === 0) return '';
  const count = affected.reduce((total, run) => total + run.nonFiniteCount, 0);
  const { x, y } = affected.reduce((first, run) => (run.nonFinite.x[0] < first.nonFinite.x[0] ? run : first)).nonFinite;
  return `${countOf(count, 'non-finite value')}: ${count > 1 ? 'first ' : ''}${y[0]} at step ${formatStep(x[0])}`;
}

/** One metric in all its forms, from every stream. */
export class MetricCard extends Card {
  readonly series: Series<Source>[] = [];

  constructor(
    context: Context,
    private readonly base: string,
  ) {
    super(context, { sharesCursor: true });
    this.caption.hidden = true;
    this.setTitle(base);
  }

  get sources(): readonly Source[] {
    return this.series.map(({ of }) => of);
  }

  protected override get isLogByDefault(): boolean {
    return this.context.settings.isLog;
  }

  private get runs(): Run[] {
    const { hiddenStreams, smoothing } = this.context.settings;
    const shown = this.series.filter(({ of, buckets }) => buckets.length > 0 && !hiddenStreams.has(of.stream));
    // Smoothing reaches equally many steps back in every line, or val_loss, logged once an epoch, would lag far behind.
    const spacings = shown.map(({ buckets }) => spacingOf(buckets));
    const closest = Math.min(...spacings.filter((spacing) => spacing > 0));
    return shown.map(({ of, buckets }, index) => {
      const decay = smoothing ** Math.max(1, Math.round(spacings[index] / closest));
      return { of, ...curvesOf(buckets, decay) };
    });
  }

  protected show(hasCanvas: boolean): void {
    const { runs, context, isLog } = this;
    const names = new Set(this.sources.map(({ name }) => name));
    const title = names.size === 1 ? [...names][0] : this.base;
    this.setTitle(title);

    const isAveraged = context.settings.averagesRuns && new Set(runs.map(({ of }) => of.stream)).size > 1;
    const traces = isAveraged ? meanTraces(runs, context) : runTraces(runs, context);
    const offScale = (run: Run): Run['raw'] =>
      isLog ? filterPoints(run.raw, (y) => !(y > 0 && y < Infinity)) : run.nonFinite;
    const marks = traces.flatMap(({ label, colour, runs }) =>
      runs.map((run) => ({ label, colour, points: offScale(run) })),
    );
    const headings = isAveraged
      ? ['Mean ± std', 'Runs']
      : context.settings.smoothing > 0
        ? ['Value', 'Smoothed']
        : ['Value'];
    const content: Content = {
      name: `${title} by step`,
      span: spanOf(runs.map(({ raw }) => raw)) ?? [0, 1],
      stops: runs.reduce(
        (longest: readonly number[], { raw }) => (raw.x.length > longest.length ? raw.x : longest),
        [],
      ),
      isLog,
      lines: [...traces.flatMap(({ under }) => under ?? []), ...traces.map(({ main }) => main)],
      bands: traces.flatMap(({ band }) => band ?? []),
      marks,
      read(position) {
        const readings = traces.map(({ label, colour, dash, read }) => ({ label, colour, dash, ...read(position) }));
        return { headings: ['', ...headings, 'Step'], rows: readings, dots: readings };
      },
    };
    this.chart.show(content, hasCanvas);

    setText(this.alert, describeNonFinite(runs));
    const thinned = runs.filter(({ isThinned }) => isThinned).reduce((total, { count }) => total + count, 0);
    const notes = [
      thinned > 0 && `${countOf(thinned, 'point')}, thinned with extremes kept`,
      isLog && runs.some(({ raw }) => raw.y.some((y) => y <= 0)) && '▼ marks values of 0 or less',
    ];
    setText(this.note, notes.filter(Boolean).join(' · '));
  }

  protected csvRows(): CsvRows {
    const rows = this.runs.flatMap(({ of, raw }) =>
      raw.x.map((step, index) => [of.stream, of.phase ?? '', of.name, step, raw.y[index]]),
    );
    return [['stream', 'phase', 'metric', 'step', 'value'], ...rows];
  }
}
