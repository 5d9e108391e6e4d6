import { valuesOf } from '../../../core/engine/index.js';
import { correlation, type Covariance } from '../../../statistics/index.js';
import { nameFilter } from '../../series/name-filter.js';
import { ROWS_PER_PAGE, type ListPanel } from '../panels.js';
import type { DashboardTable, Extras, Focus } from '../dashboard-table.js';
import { pageOf } from '../feature-panels.js';
import { matrixPanel } from '../matrix-panel.js';
import { momentFault } from './moments.js';

function pairsPanel(correlations: Float64Array, features: number, focus: Focus): ListPanel {
  const labels = Array.from({ length: features }, (_, feature) => focus.labelOf(feature));
  const found = labels.map(nameFilter(focus.search));
  const cells: number[] = [];
  for (let row = 0; row < features; row++) {
    for (let column = row + 1; column < features; column++) {
      const cell = row * features + column;
      if ((found[row] || found[column]) && !Number.isNaN(correlations[cell])) cells.push(cell);
    }
  }
  // Sorting plain numbers is fast, and tells which few pairs need sorting with their names.
  const strengthOf = (cell: number): number => Math.abs(correlations[cell]);
  const needed = focus.isWhole ? cells.length : focus.start + ROWS_PER_PAGE;
  const weakest = Float64Array.from(cells, strengthOf).sort()[cells.length - needed] ?? 0;
  const strongest = cells.filter((cell) => strengthOf(cell) >= weakest).sort((a, b) => strengthOf(b) - strengthOf(a));
  const { items, start } = pageOf(strongest, focus);
  const rows = items.map((cell) => ({
    label: `${labels[Math.floor(cell / features)]} and ${labels[cell % features]}`,
    values: [correlations[cell]],
  }));
  const columns = [{ heading: 'Correlation' }];
  const total = cells.length;
  return { type: 'list', title: 'Strongest pairs', noun: 'pair', columns, rows, start, total, isChoosable: false };
}

/** The strongest pairs and the correlations. */
export function covarianceExtras(stats: Covariance, { features, values: [mean, std] }: DashboardTable): Extras {
  return {
    faultOf: (feature) => momentFault(stats.count, mean[feature], std[feature]),
    leadsWithOwn: true,
    panels(focus) {
      if (features < 2) return [];
      const cells = valuesOf(correlation(stats));
      const headings = ['Feature', 'With', 'Correlation'] as const;
      const matrix = matrixPanel({ title: 'Correlation', headings, scale: 'correlation', cells }, focus);
      return [pairsPanel(cells, features, focus), matrix];
    },
  };
}
