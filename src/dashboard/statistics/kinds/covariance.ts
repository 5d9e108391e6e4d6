import { valuesOf } from '../../../core/engine/index.js';
import { correlation, type Covariance } from '../../../statistics/index.js';
import { nameFilter } from '../../series/name-filter.js';
import type { ListPanel } from '../panels.js';
import type { DashboardTable, Extras, Focus } from '../dashboard-table.js';
import { pageOf } from '../lists.js';
import { matrixPanel } from '../matrix-panel.js';
import { momentFault } from './moments.js';

function pairsPanel(correlations: Float64Array, features: number, focus: Focus): ListPanel {
  const labels = Array.from({ length: features }, (_, feature) => focus.labelOf(feature));
  const labelOf = (cell: number): string => `${labels[Math.floor(cell / features)]} and ${labels[cell % features]}`;
  const words = focus.search
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  // Testing the names first spares most pairs the test of their own.
  const hasAWord = labels.map(nameFilter(words.join()));
  const isNamed = labels.map((label) => words.includes(label.toLowerCase()));
  const matches = nameFilter(focus.search);
  const cells: number[] = [];
  for (let row = 0; row < features; row++) {
    for (let column = row + 1; column < features; column++) {
      const cell = row * features + column;
      const isFound = words.length === 0 || ((hasAWord[row] || hasAWord[column]) && matches(labelOf(cell)));
      if (isFound && !Number.isNaN(correlations[cell])) cells.push(cell);
    }
  }
  // The pair that was asked for by both its names leads, as `f1 f2` also finds f10 and f21.
  const strengthOf = (cell: number): number =>
    Math.abs(correlations[cell]) + (isNamed[Math.floor(cell / features)] && isNamed[cell % features] ? 2 : 0);
  // Sorting plain numbers is fast, and tells which few pairs need sorting with their names.
  const needed = focus.start + focus.rows;
  const weakest = Float64Array.from(cells, strengthOf).sort()[cells.length - needed] ?? 0;
  const strongest = cells.filter((cell) => strengthOf(cell) >= weakest).sort((a, b) => strengthOf(b) - strengthOf(a));
  const { items, start } = pageOf(strongest, focus);
  const rows = items.map((cell) => ({ label: labelOf(cell), values: [correlations[cell]] }));
  const columns = [{ heading: 'Correlation' }];
  const total = cells.length;
  return { type: 'list', title: 'Strongest pairs', noun: 'pair', columns, rows, start, total, isOfFeatures: false };
}

/** The strongest pairs and the correlations. */
export function covarianceExtras(stats: Covariance, { features, values: [mean, std] }: DashboardTable): Extras {
  return {
    faultOf: (feature) => momentFault(stats.count, mean[feature], std[feature]),
    leadingPanels(focus) {
      if (features < 2) return [];
      const cells = valuesOf(correlation(stats));
      const headings = ['Feature', 'With', 'Correlation'] as const;
      const matrix = matrixPanel({ title: 'Correlation', headings, scale: 'correlation', cells }, focus);
      return [pairsPanel(cells, features, focus), matrix];
    },
  };
}
