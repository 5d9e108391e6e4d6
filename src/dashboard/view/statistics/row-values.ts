import { formatShare, formatWithin } from '../../series/index.js';
import type { Column, Course, CoursePanel, ListRow, Picture } from '../../statistics/panels.js';

/** The value of a row that has a role, or else NaN. */
export const valueWithRole = (columns: readonly Column[], values: ListRow['values'], role: Column['role']): number => {
  const value = values[columns.findIndex((column) => column.role === role)];
  return typeof value === 'number' ? value : NaN;
};

/** A row of values as text, with digits enough to show its spread. */
export function formatRow(columns: readonly Column[], values: ListRow['values'], showsNan: boolean): string[] {
  const of = (role: Column['role']): number => valueWithRole(columns, values, role);
  const spread = of('std') || of('innerHigh') - of('innerLow') || of('high') - of('low');
  return values.map((value, index) => {
    if (typeof value === 'string') return value;
    const { role, isShare } = columns[index];
    // A value that is simply unknown, as the range of stats from elsewhere is, is no fault.
    if (Number.isNaN(value) && !showsNan) return '–';
    if (isShare) return formatShare(value);
    return formatWithin(value, role === undefined || role === 'line' || role === 'std' ? NaN : spread);
  });
}

/** The course of the picture's feature. */
export const chosenCourse = ({ courses }: CoursePanel, { feature }: Pick<Picture, 'feature'>): Course =>
  courses.find(({ label }) => label === feature) ?? courses[0];
