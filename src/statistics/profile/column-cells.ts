import { describe, rangeError, typeError } from '../../core/checks/index.js';
import type { NonFinite } from '../../core/engine/index.js';
import type { CategorySample } from '../categories/index.js';
import { contentOf, isNamedAsId, type Content } from './column-type.js';
import type { ColumnType } from './types.js';

const EXPECTED = { number: 'a number', category: 'text or a boolean', date: 'a Date' };

const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

/** A time with no zone is read as UTC, so that every machine gives the same profile. */
function parseDate(text: string): number {
  const [whole, time = '00:00', zone = 'Z'] = ISO_DATE.exec(text) ?? [];
  return whole === undefined ? NaN : Date.parse(`${text.slice(0, 10)}T${time}${zone}`);
}

export const isDate = (cell: unknown): cell is Date => Object.prototype.toString.call(cell) === '[object Date]';

/** The values that are present in one column of one input. */
export class ColumnCells {
  length = 0;
  /** Of numbers, or of dates in ms. It is longer than `length`. */
  numbers = new Float64Array(0);
  /** Of categories, and of numbers that may turn out to be identifiers. */
  readonly categories: CategorySample[] = [];
  /** The row of each value, where rows have weights. */
  readonly rows: number[] = [];
  readonly mayBeId: boolean;

  /** `content` is what earlier inputs have settled. */
  constructor(
    readonly name: string,
    public content: Content | undefined,
    readonly declaredType: ColumnType | undefined,
    private readonly nonFinite: NonFinite,
  ) {
    if (declaredType !== undefined) this.content = contentOf(declaredType);
    this.mayBeId = declaredType === undefined && isNamedAsId(name);
  }

  /** Takes a cell, and tells whether it had a value. */
  add(cell: unknown): boolean {
    if (typeof cell === 'number') {
      if (this.content === 'number' && cell - cell === 0 && !this.mayBeId) return this.addNumber(cell);
    } else if (typeof cell === 'string' && this.content === 'category') {
      return this.addCategory(cell);
    }
    return this.addAny(cell);
  }

  private addAny(cell: unknown): boolean {
    if (cell === null || cell === undefined || Number.isNaN(cell)) return false;
    const found = this.contentOfCell(cell);
    if (found === 'date' && Number.isNaN(Number(cell))) return false;
    const content = (this.content ??= found);
    if (found !== content && this.declaredType === undefined) throw this.misfit(cell, 'as in earlier rows');

    if (content === 'category') {
      return this.addCategory(found === 'date' ? (cell as Date).toISOString() : (cell as CategorySample));
    }
    const value = content === 'date' ? this.timeOf(cell) : typeof cell === 'string' ? NaN : Number(cell);
    if (Number.isNaN(value)) throw this.misfit(cell, 'as types says');
    if (this.nonFinite === 'error' && !Number.isFinite(value)) {
      throw rangeError(`expected finite values, got ${value}; to leave it out, set nonFinite: 'skip'`);
    }
    if (this.mayBeId && content === 'number') this.categories.push(cell as number | bigint);
    return this.addNumber(value);
  }

  private contentOfCell(cell: unknown): Content {
    if (typeof cell === 'number' || typeof cell === 'bigint') return 'number';
    if (typeof cell === 'string' || typeof cell === 'boolean') return 'category';
    if (cell instanceof Date || isDate(cell)) return 'date';
    throw typeError(
      `expected a string, a number, a boolean, a Date or null, got ${describe(cell)}; ` +
        'flatten the row or leave this field out, as with select',
    );
  }

  private timeOf(cell: unknown): number {
    if (typeof cell === 'string') return parseDate(cell);
    return typeof cell === 'object' ? (cell as Date).getTime() : NaN;
  }

  private misfit(cell: unknown, reason: string): Error {
    const expected = this.declaredType === 'date' ? 'a Date or an ISO 8601 date' : EXPECTED[this.content!];
    return typeError(
      `expected ${expected}, ${reason}, got ${describe(cell)}; give null for a missing value, ` +
        `or count them all as categories with types: {${JSON.stringify(this.name)}: 'category'}`,
    );
  }

  private addNumber(value: number): true {
    if (this.length === this.numbers.length) {
      const longer = new Float64Array(4 * this.length + 1);
      longer.set(this.numbers);
      this.numbers = longer;
    }
    this.numbers[this.length++] = value;
    return true;
  }

  private addCategory(category: CategorySample): true {
    this.categories[this.length++] = category;
    return true;
  }
}
