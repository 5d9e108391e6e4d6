import type { VNode } from 'preact';
import type { Panel } from '../../statistics/panels.js';
import type { Board } from '../board.js';
import { LayersCard } from '../layers/layers-card.js';
import { MetricCard } from '../metrics/metric-card.js';
import { StatisticCards } from '../statistics/statistic-cards.js';

/** One of the cards that a stream would have in a dashboard. */
export interface View {
  /** What the option `view` may call it. The first is the one to suggest. */
  readonly names: readonly string[];
  /** Which of the node's cards it is. */
  readonly subject?: string;
  readonly node: VNode;
}

/** These names are public, so they do not follow the titles. */
function nameOf(panel: Panel): string {
  switch (panel.type) {
    case 'course':
      return 'over-time';
    case 'bars':
      return 'histogram';
    case 'heat':
      return 'heat-map';
    case 'profile':
      return 'features';
    case 'matrix':
      return panel.scale === 'count' ? 'confusion' : 'correlation';
    case 'curve':
      return panel.headings[0] === 'Recall' ? 'precision-recall' : /ROC/.test(panel.title) ? 'roc' : 'calibration';
    case 'list':
      return 'table';
    case 'headline':
      return 'overall';
  }
}

/** Charts come before tables. */
export function viewsOf(board: Board): View[] {
  const { metrics, statistics, layers } = board.model;
  const ofMetrics = Array.from(metrics, ([base, all]) => ({
    base,
    series: all.filter(({ buckets }) => buckets.length > 0),
  }))
    .filter(({ series }) => series.length > 0)
    .map(({ base, series }) => ({
      names: [base, ...series.map(({ of }) => of.name)],
      node: <MetricCard key={base} board={board} base={base} series={series} />,
    }));
  const ofStatistics = [...statistics.values()].flatMap(({ picture, ...statistic }) => {
    if (picture === undefined) return [];
    const key = statistic.of.name;
    const node = <StatisticCards key={statistic.id} board={board} statistic={{ ...statistic, picture }} />;
    return picture.panels.map((panel) => {
      const names = [nameOf(panel), `${key}/${nameOf(panel)}`, key];
      return { names: statistics.size > 1 ? [names[1], ...names] : names, subject: panel.title, node };
    });
  });
  const ofLayers = Array.from(layers, ([run, looks]) => ({
    names: ['layers'],
    node: <LayersCard board={board} run={run} looks={looks} />,
  }));
  const isText = ({ names }: View): number => Number(names.includes('table') || names.includes('overall'));
  return [...ofMetrics, ...ofStatistics.sort((a, b) => isText(a) - isText(b)), ...ofLayers];
}
