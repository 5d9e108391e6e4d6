import type { ComponentChildren, VNode } from 'preact';
import { formatStep, nameFilter } from '../series/index.js';
import type { Source } from '../recording/updates.js';
import type { Board } from './board.js';
import { DrawsAll } from './card.js';
import { LayersCard } from './layers/layers-card.js';
import { MetricCard } from './metrics/metric-card.js';
import type { ListedRun } from './runs/run-list.js';
import { sideBySide } from './statistics/side-by-side.js';
import { StatisticCards } from './statistics/statistic-cards.js';
import type { Pictured } from './statistics/use-picture.js';

const MOST_CARDS_DRAWN_UNSEEN = 24;
/** Past this many lines, drawing what is out of sight would hold up what is in it. */
const MOST_LINES_DRAWN_UNSEEN = 100;

interface SectionProps {
  readonly board: Board;
  readonly name: string;
  readonly count: number;
  readonly children: ComponentChildren;
}

/** A heading that folds away what is under it. */
export function Section({ board, name, count, children }: SectionProps): VNode {
  const isClosed = board.settings.isOn(`closed:${name}`);
  return (
    <div>
      <h2>
        <button
          type="button"
          aria-expanded={!isClosed}
          onClick={() => board.change({ [`closed:${name}`]: !isClosed || undefined })}
        >
          {name}
        </button>
        <span class="rxm-note" aria-hidden="true">
          {formatStep(count)}
        </span>
      </h2>
      {!isClosed && children}
    </div>
  );
}

interface Item {
  readonly section: string;
  readonly cards: number;
  readonly node: VNode;
}

const prefixOf = (name: string): string | undefined => /^([^/]+)\//.exec(name)?.[1];

/** Models with a failing layer come first. */
function layerItems(board: Board, isShown: (source: Source) => boolean): Item[] {
  const fails = (run: string): number =>
    Number(board.model.summaries.get(run)?.findings.some(({ layer }) => layer) ?? false);
  return [...board.model.layers]
    .sort(([a], [b]) => fails(b) - fails(a))
    .filter(([stream, { layers }]) => layers.some(({ name }) => isShown({ stream, name: `layers ${name}` })))
    .map(([run, looks]) => ({
      section: 'Layers',
      cards: 1,
      node: <LayersCard key={run} board={board} run={run} looks={looks} />,
    }));
}

function statisticItems(board: Board, statistics: readonly Pictured[]): Item[] {
  if (!board.settings.isOn('layers')) {
    return statistics.map((statistic) => ({
      section: statistic.picture.isStored ? statistic.of.stream : `Statistics of ${statistic.of.stream}`,
      cards: statistic.picture.panels.length,
      node: <StatisticCards key={statistic.id} board={board} statistic={statistic} />,
    }));
  }
  return sideBySide(statistics).flatMap(({ section, members, scale }) =>
    members.map((statistic) => ({
      section,
      cards: 1,
      node: <StatisticCards key={statistic.id} board={board} statistic={statistic} layers={scale} />,
    })),
  );
}

/** The cards of what passes the filters: metrics by the prefix of their names, then the statistics of each stream. */
export function Sections({ board, runs }: { board: Board; runs: readonly ListedRun[] }): VNode {
  const { model, settings } = board;
  const shownRuns = new Set(runs.filter(({ matches, isHidden }) => matches && !isHidden).map(({ run }) => run));
  const matches = nameFilter(settings.text('filter') ?? '');
  const isShown = ({ stream, name, phase = '' }: Source, isStored = false): boolean =>
    (isStored || shownRuns.has(stream)) && matches(`${name} ${stream} ${phase}`);

  const metrics = Array.from(model.metrics, ([base, all]) => ({
    base,
    series: all.filter(({ of, buckets }) => buckets.length > 0 && isShown(of)),
  })).filter(({ series }) => series.length > 0);
  const metricItems = metrics.map(({ base, series }) => ({
    section: prefixOf(base) ?? 'Metrics',
    cards: 1,
    node: <MetricCard key={base} board={board} base={base} series={series} />,
  }));
  const statistics = [...model.statistics.values()].filter(
    (update): update is Pictured => update.picture !== undefined && isShown(update.of, update.picture.isStored),
  );
  const others = [...layerItems(board, isShown), ...statisticItems(board, statistics)];
  const items = settings.isOn('layers') ? [...others, ...metricItems] : [...metricItems, ...others];

  const sections = new Map<string, Item[]>(settings.isOn('layers') ? [] : [['Metrics', []]]);
  for (const item of items) {
    if (!sections.has(item.section)) sections.set(item.section, []);
    sections.get(item.section)!.push(item);
  }
  const cardsIn = (some: readonly Item[]): number => some.reduce((total, { cards }) => total + cards, 0);
  const lines = metrics.reduce((total, { series }) => total + series.length, 0);
  const hasData = model.metrics.size + model.statistics.size + model.layers.size > 0;
  return (
    <DrawsAll.Provider value={cardsIn(items) <= MOST_CARDS_DRAWN_UNSEEN && lines <= MOST_LINES_DRAWN_UNSEEN}>
      {items.length === 0 && (
        <p class="rxm-empty">{hasData ? 'Nothing matches the filters and the chosen runs.' : 'No data yet.'}</p>
      )}
      {Array.from(
        sections,
        ([name, own]) =>
          own.length > 0 && (
            <Section key={name} board={board} name={name} count={cardsIn(own)}>
              <div class="rxm-grid">{own.map(({ node }) => node)}</div>
            </Section>
          ),
      )}
    </DrawsAll.Provider>
  );
}
