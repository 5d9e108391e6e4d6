import { slotsOf, type Column, type Panel, type Picture } from '../../statistics/panels.js';
import { toCsv, type CsvRows } from '../../series/index.js';
import type { CsvFile } from '../card.js';
import { chosenCourse } from './row-values.js';

const headingsOf = (columns: readonly Column[]): string[] => columns.map(({ heading }) => heading.toLowerCase());

/** A panel's rows, and whether they are all that there are. */
function rowsOf(panel: Panel, picture: Picture, stepName: string): [rows: CsvRows, isWhole: boolean] {
  switch (panel.type) {
    case 'list': {
      const rows = panel.rows.map(({ label, values, fault }) => [
        label,
        ...values,
        ...(panel.isChoosable ? [fault?.kind ?? '', fault?.step ?? ''] : []),
      ]);
      const headings = [
        panel.noun,
        ...headingsOf(panel.columns),
        ...(panel.isChoosable ? ['fault', `from ${stepName}`] : []),
      ];
      return [[headings, ...rows], rows.length === panel.total];
    }
    case 'course': {
      const { x, values, total } = chosenCourse(panel, picture);
      const rows = Array.from(x, (step, row) => [step, ...values.map((column) => column[row])]);
      return [[[stepName, ...headingsOf(panel.columns)], ...rows], rows.length >= total];
    }
    case 'profile': {
      const rows = panel.labels.map((label, row) => [label, ...panel.values.map((column) => column[row])]);
      return [[[picture.noun, ...headingsOf(panel.columns)], ...rows], rows.length === picture.features];
    }
    case 'bars': {
      const sides = panel.reference ? [panel.bins, panel.reference] : [panel.bins];
      const borders = [-Infinity, ...panel.bins.edges, Infinity];
      const slots = sides.map(slotsOf);
      const rows = slots[0].map((_, slot) => [borders[slot], borders[slot + 1], ...slots.map((side) => side[slot])]);
      const headings = ['from', 'to', 'count', ...(panel.reference ? ['reference count'] : [])];
      return [[headings, ...rows, [NaN, NaN, ...sides.map(({ nan }) => nan)]], true];
    }
    case 'heat': {
      const borders = [-Infinity, ...panel.edges, Infinity];
      const rows = panel.counts.flatMap((slots, column) =>
        Array.from(slots, (count, slot) => [panel.steps[column], borders[slot], borders[slot + 1], count]),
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
