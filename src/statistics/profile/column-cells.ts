import { describe, rangeError, typeError } from '../../core/checks/index.js';
import type { NonFinite } from '../../core/engine/index.js';
import type { CategorySample } from '../categories/index.js';
import { contentOfCell, isMissingCell, timeOfCell, toCategorySample } from './cell.js';
import { contentOf, isNamedAsId, type Content } from './column-type.js';
import type { ColumnType } from './types.js';

const EXPECTED = { number: 'a number', category: 'text or a boolean', date: 'a Date' };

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
    if (isMissingCell(cell)) return false;
    const found = contentOfCell(cell);
    const content = (this.content ??= found);
    if (found !== content && this.declaredType === undefined) throw this.misfit(cell, 'as in earlier rows');
    if (content === 'category') return this.addCategory(toCategorySample(cell));

    const value = content === 'date' ? timeOfCell(cell) : typeof cell === 'string' ? NaN : Number(cell);
    if (Number.isNaN(value)) throw this.misfit(cell, 'as types says');
    if (this.nonFinite === 'error' && !Number.isFinite(value)) {
      throw rangeError(`expected finite values, got ${value}; to leave it out, set nonFinite: 'skip'`);
    }
    if (this.mayBeId && content === 'number') this.categories.push(cell as number | bigint);
    return this.addNumber(value);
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
