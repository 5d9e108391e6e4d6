import { metricForm } from '../../../src/charting/index.js';
import type { SeriesUpdate, SnapshotUpdate, Source, Trend } from '../recording/updates.js';
import type { Card, SnapshotCard } from './cards/card.js';
import { createSnapshotCard } from './cards/create-snapshot-card.js';
import { MetricCard } from './cards/metric-card.js';
import { TrendCard } from './cards/trend-card.js';
import type { Context } from './context.js';
import { create, setChildren, setText } from './dom.js';
import { applySeries, type Series } from './model.js';

/** Up to this many cards all have canvases, so that a page prints whole. Past it, only those in sight do. */
const MOST_CARDS_DRAWN_UNSEEN = 24;
const UNSEEN_BUDGET_MS = 12;

/** The cards of a view: which there are, which are shown, and which must be drawn again. */
export class Board {
  readonly element = create('div', 'main');
  private readonly empty = create('p', 'empty');
  private readonly sections = ['Metrics', 'Statistics'].map((heading) => {
    const grid = create('div', 'grid');
    return { grid, element: create('div', '', create('h2', '', heading), grid) };
  });
  private readonly metrics = new Map<string, MetricCard>();
  private readonly snapshots = new Map<number, { latest: SnapshotCard; trend?: TrendCard }>();
  private readonly series = new Map<number, { series: Series; card: Card }>();
  private readonly cards = new Map<Element, Card>();
  private readonly stale = new Set<Card>();
  private readonly inSight = new Set<Card>();
  private readonly sight = new IntersectionObserver((entries) => this.onSight(entries), { rootMargin: '300px' });
  private readonly size = new ResizeObserver((entries) => this.onResize(entries));
  private readonly widths = new WeakMap<Element, number>();
  private isArranged = false;
  private shownCount = 0;

  constructor(
    private readonly context: Context,
    private readonly requestRender: () => void,
  ) {
    this.element.append(this.empty, ...this.sections.map(({ element }) => element));
  }

  apply(update: SeriesUpdate | SnapshotUpdate): void {
    if (update.type === 'snapshot') return this.applySnapshot(update);
    const { series, card } = this.series.get(update.id) ?? this.addSeries(update);
    applySeries(series, update);
    this.stale.add(card);
  }

  invalidateAll(): void {
    this.isArranged = false;
    for (const card of this.cards.values()) this.stale.add(card);
  }

  /** Draws all that is in sight, and some of the rest. Tells whether nothing is left. */
  render(): boolean {
    if (!this.isArranged) this.arrange();
    const drawsAll = this.shownCount <= MOST_CARDS_DRAWN_UNSEEN;
    for (const card of this.inSight) if (this.stale.delete(card)) card.draw(true);
    const deadline = performance.now() + UNSEEN_BUDGET_MS;
    for (const card of this.stale) {
      if (performance.now() > deadline) return false;
      this.stale.delete(card);
      if (card.element.parentNode) card.draw(drawsAll);
    }
    return true;
  }

  clear(): void {
    for (const card of this.cards.values()) card.destroy();
    const { metrics, snapshots, series, cards, stale, inSight, context } = this;
    for (const collection of [metrics, snapshots, series, cards, stale, inSight, context.runs]) collection.clear();
    this.sight.disconnect();
    this.size.disconnect();
    this.isArranged = false;
  }

  private applySnapshot(update: SnapshotUpdate): void {
    const cards = this.snapshots.get(update.id) ?? { latest: this.add(createSnapshotCard(this.context, update)) };
    this.snapshots.set(update.id, cards);
    cards.latest.snapshot = update;
    this.stale.add(cards.latest);
  }

  private addSeries({ id, of, buckets }: SeriesUpdate): { series: Series; card: Card } {
    const found = 'stream' in of ? this.addMetric({ of, buckets }) : this.addTrend({ of, buckets });
    this.series.set(id, found);
    this.isArranged = false;
    return found;
  }

  private addMetric(series: Series<Source>): { series: Series; card: Card } {
    const { base } = metricForm(series.of.name);
    const card = this.metrics.get(base) ?? this.add(new MetricCard(this.context, base));
    this.metrics.set(base, card);
    card.series.push(series);
    // With a second run, colours come to stand for runs in every chart.
    const { runs } = this.context;
    if (runs.size === 1 && !runs.has(series.of.stream)) this.invalidateAll();
    runs.add(series.of.stream);
    return { series, card };
  }

  private addTrend(series: Series<Trend>): { series: Series; card: Card } {
    // A recording sends a snapshot before its trends.
    const cards = this.snapshots.get(series.of.snapshot)!;
    cards.trend ??= this.add(new TrendCard(this.context, cards.latest.snapshot));
    cards.trend.add(series);
    return { series, card: cards.trend };
  }

  private add<Added extends Card>(card: Added): Added {
    this.cards.set(card.element, card);
    this.sight.observe(card.element);
    this.size.observe(card.element);
    this.isArranged = false;
    return card;
  }

  private arrange(): void {
    const { filter, hiddenStreams } = this.context.settings;
    const words = filter.toLowerCase().split(/\s+/);
    const matches = ({ stream, name, phase = '' }: Source): boolean =>
      !hiddenStreams.has(stream) && words.every((word) => `${name} ${stream} ${phase}`.toLowerCase().includes(word));
    const statistics = [...this.snapshots.values()].flatMap(({ latest, trend }) =>
      trend ? [trend, latest] : [latest],
    );
    this.shownCount = 0;
    [[...this.metrics.values()], statistics].forEach((cards: Card[], place) => {
      const shown = cards.filter((card) => card.sources.some(matches));
      setChildren(
        this.sections[place].grid,
        shown.map(({ element }) => element),
      );
      this.sections[place].element.hidden = shown.length === 0;
      this.shownCount += shown.length;
    });
    this.empty.hidden = this.shownCount > 0;
    setText(this.empty, this.cards.size === 0 ? 'No data yet.' : 'Nothing matches the filter and the chosen streams.');
    this.isArranged = true;
  }

  private onSight(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      const card = this.cards.get(target);
      if (card === undefined) continue;
      if (isIntersecting) this.inSight.add(card);
      else this.inSight.delete(card);
      this.stale.add(card);
    }
    this.requestRender();
  }

  private onResize(entries: ResizeObserverEntry[]): void {
    for (const { target, contentRect } of entries) {
      const card = this.cards.get(target);
      if (card === undefined || this.widths.get(target) === contentRect.width) continue;
      this.widths.set(target, contentRect.width);
      this.stale.add(card);
      this.requestRender();
    }
  }
}
