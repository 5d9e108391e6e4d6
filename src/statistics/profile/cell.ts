// What one cell of a row means, to a profile and to whatever reads rows by one.
import { describe, typeError } from '../../core/checks/index.js';
import type { CategorySample } from '../categories/index.js';
import type { Content } from './column-type.js';

/** It may be from another realm, such as a frame. */
const isDate = (cell: unknown): cell is Date =>
  typeof cell === 'object' && (cell instanceof Date || Object.prototype.toString.call(cell) === '[object Date]');

export const isMissingCell = (cell: unknown): boolean =>
  cell === null || cell === undefined || Number.isNaN(isDate(cell) ? cell.getTime() : cell);

export function contentOfCell(cell: unknown): Content {
  if (typeof cell === 'number' || typeof cell === 'bigint') return 'number';
  if (typeof cell === 'string' || typeof cell === 'boolean') return 'category';
  if (isDate(cell)) return 'date';
  throw typeError(
    `expected a string, a number, a boolean, a Date or null, got ${describe(cell)}; ` +
      'flatten the row, or leave this field out',
  );
}

/** A cell that is not missing, as a column of categories counts it. */
export const toCategorySample = (cell: unknown): CategorySample =>
  contentOfCell(cell) === 'date' ? (cell as Date).toISOString() : (cell as CategorySample);

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

/** In ms, or NaN. A time with no zone is read as UTC, so that every machine gives the same profile. */
export function timeOfCell(cell: unknown): number {
  if (isDate(cell)) return cell.getTime();
  const [, day, time = '00:00', zone = 'Z'] = (typeof cell === 'string' && ISO_DATE.exec(cell)) || [];
  // V8 takes 30 February for a day in March.
  const isRealDay = day !== undefined && new Date(day).getUTCDate() === Number(day.slice(8));
  return isRealDay ? Date.parse(`${day}T${time}${zone}`) : NaN;
}
