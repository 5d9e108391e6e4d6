import { formatWithin } from '../../series/index.js';
import type { Column, Course, CoursePanel, Picture } from '../../statistics/panels.js';

/** The figure of a row that has a role, if any has. */
export const figureOf = (
  columns: readonly Column[],
  figures: readonly number[],
  role: Column['role'],
): number | undefined => figures[columns.findIndex((column) => column.role === role)];

/** A row of figures as text, with digits enough to show its spread. */
export function formatFigures(columns: readonly Column[], figures: readonly number[], showsNan: boolean): string[] {
  const of = (role: Column['role']): number => figureOf(columns, figures, role) ?? NaN;
  const spread = of('std') || of('innerHigh') - of('innerLow') || of('high') - of('low');
  return figures.map((value, index) => {
    const { role } = columns[index];
    // A figure that is simply unknown, as the range of stats from elsewhere is, is no fault.
    if (Number.isNaN(value) && !showsNan) return '–';
    return formatWithin(value, role === undefined || role === 'line' || role === 'std' ? NaN : spread);
  });
}

/** The course of the picture's feature. */
export const chosenCourse = ({ courses }: CoursePanel, { feature }: Pick<Picture, 'feature'>): Course =>
  courses.find(({ label }) => label === feature) ?? courses[0];
