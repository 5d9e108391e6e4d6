import { slotsOf, type Column, type Panel, type Picture } from '../../statistics/panels.js';
import { isoTime, TIME_OF_DAY, toCsv, type CsvRows } from '../../series/index.js';
import type { CsvFile } from '../card.js';
import { chosenCourse } from './row-values.js';

const headingsOf = (columns: readonly Column[]): string[] =>
  columns.map(({ heading, isName }) => (isName ? heading : heading.toLowerCase()));

/** From and to, for each slot of a histogram. */
function rangesOf(edges: Float64Array): number[][] {
  const borders = [-Infinity, ...edges, Infinity];
  return [...borders.slice(1).map((to, slot) => [borders[slot], to]), [NaN, NaN]];
}

/** A panel's rows, and whether they are all that there are. */
function rowsOf(panel: Panel, picture: Picture, stepName: string): [rows: CsvRows, isWhole: boolean] {
  const cellOf = stepName === TIME_OF_DAY ? isoTime : Number;
  switch (panel.type) {
    case 'headline': {
      const estimates = (panel.estimates ?? []).map(({ label, value, low, high }) => [label, value, low, high]);
      return [
        [['name', 'value', 'low', 'high'], ...estimates, ...(panel.facts ?? []).map((fact) => [...fact, '', ''])],
        true,
      ];
    }
    case 'list': {
      const rows = panel.rows.map(({ label, values, fault }) => [
        label,
        ...values,
        ...(panel.isOfFeatures
          ? [fault?.kind ?? '', fault && !Number.isNaN(fault.step) ? cellOf(fault.step) : '']
          : []),
      ]);
      const headings = [
        panel.noun,
        ...headingsOf(panel.columns),
        ...(panel.isOfFeatures ? ['fault', `from ${stepName}`] : []),
      ];
      return [[headings, ...rows], rows.length === panel.total];
    }
    case 'course': {
      const { x, values, total } = chosenCourse(panel, picture);
      const rows = Array.from(x, (step, row) => [cellOf(step), ...values.map((column) => column[row])]);
      return [[[stepName, ...headingsOf(panel.columns)], ...rows], rows.length >= total];
    }
    case 'profile': {
      const rows = panel.labels.map((label, row) => [label, ...panel.values.map((column) => column[row])]);
      return [[[picture.noun, ...headingsOf(panel.columns)], ...rows], rows.length === picture.features];
    }
    case 'bars': {
      const sides = panel.reference ? [panel.bins, panel.reference] : [panel.bins];
      const ranges = rangesOf(panel.bins.edges);
      const slots = sides.map(slotsOf);
      const rows = slots[0].map((_, slot) => [...ranges[slot], ...slots.map((side) => side[slot])]);
      const headings = ['from', 'to', 'count', ...(panel.reference ? [`${panel.sides![0].toLowerCase()} count`] : [])];
      return [[headings, ...rows], true];
    }
    case 'heat': {
      const ranges = rangesOf(panel.edges);
      const rows = panel.counts.flatMap((slots, column) =>
        Array.from(slots, (count, slot) => [cellOf(panel.steps[column]), ...ranges[slot], count]),
      );
      return [[[stepName, 'from', 'to', 'count'], ...rows], panel.steps.length >= panel.total];
    }
    case 'matrix': {
      const { labels, cells, headings } = panel;
      const rows = labels.map((label, row) => [
        label,
        ...cells.subarray(row * labels.length, (row + 1) * labels.length),
      ]);
      return [[[headings[0].toLowerCase(), ...labels], ...rows], labels.length >= picture.features];
    }
    case 'curve': {
      const rows = panel.curves.flatMap(({ label, x, y }) => Array.from(x, (value, point) => [label, value, y[point]]));
      return [[[picture.noun, ...panel.headings.map((heading) => heading.toLowerCase())], ...rows], panel.isWhole];
    }
  }
}

/** A file that lacks rows has a column that says so. */
export function panelCsv(panel: Panel, picture: Picture, stepName: string): CsvFile {
  const [rows, isWhole] = rowsOf(panel, picture, stepName);
  const marked = isWhole ? rows : rows.map((row, index) => [...row, index === 0 ? 'thinned' : 'yes']);
  return { parts: [toCsv(marked)], isPartial: !isWhole };
}
