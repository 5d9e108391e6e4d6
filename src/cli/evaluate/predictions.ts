// From the rows of a file of predictions to what the statistics take, with errors that name the row.
import { describe, formatError, rangeError, typeError } from '../../core/checks/index.js';
import { listNames } from '../../formats/list-names.js';
import type { RowBlock } from '../../formats/tables/rows/index.js';
import { toCategory, type Category, type TableCell } from '../../statistics/index.js';
import { dateText } from '../wording.js';
import type { Classes } from './classes.js';

export type PredictionKind = 'labels' | 'probabilities' | 'logits' | 'values';

/** The file's own names of the columns. */
export interface Columns {
  readonly target: string;
  readonly predictions: readonly string[];
  readonly group: string | undefined;
}

/** Checked rows. `predictions` has a value for each of its columns, row by row. */
export interface Pairs {
  readonly predictions: number[];
  readonly targets: number[];
  readonly groups: (Category | undefined)[];
}

/** Far more than a model tells apart in one column, and so a sign of the wrong column. */
const MOST_LABELS = 100_000;

export const labelOf = (cell: TableCell): Category | undefined =>
  toCategory(cell instanceof Date ? dateText(cell) : cell);

/** Adds the labels of a column to those that are known. */
export function gatherLabels(block: RowBlock, name: string, flag: string, labels: Set<Category>): void {
  block.columns.get(name)?.forEach((cell, row) => {
    const label = labelOf(cell);
    if (label === undefined || labels.has(label)) return;
    const isFraction = typeof label === 'number' && !Number.isInteger(label);
    if (!isFraction && labels.add(label).size <= MOST_LABELS) return;
    const got = isFraction ? `${label}` : `more than ${MOST_LABELS} different values`;
    const advice =
      flag === '--target' ? 'for a regression use --from values' : 'for scores use --from probabilities or logits';
    throw rangeError(`${block.placeOf(row)}: expected a class in ${flag} ${describe(name)}, got ${got}; ${advice}`);
  });
}

export class PairReader {
  /** How many rows were left out. */
  skipped = 0;

  /** A regression has no `classes`. */
  constructor(
    private readonly columns: Columns,
    private readonly from: PredictionKind,
    private readonly classes: Classes | undefined,
    private readonly skipsMissing: boolean,
  ) {}

  read(block: RowBlock): Pairs {
    const { target, predictions, group } = this.columns;
    const names = [target, ...predictions];
    const cells = names.map((name) => block.columns.get(name)!);
    const pairs: Pairs = { predictions: [], targets: [], groups: [] };
    for (let row = 0; row < block.rows; row++) {
      const isMissing = (column: readonly TableCell[]): boolean => column[row] === null || column[row] === undefined;
      if (this.skipsMissing && cells.some(isMissing)) {
        this.skipped++;
        continue;
      }
      for (let place = 0; place < names.length; place++) {
        const value = this.valueOf(cells[place][row], place === 0);
        if (typeof value === 'number') (place === 0 ? pairs.targets : pairs.predictions).push(value);
        else throw value(block.placeOf(row), `${place === 0 ? '--target' : '--prediction'} ${describe(names[place])}`);
      }
      if (group !== undefined) pairs.groups.push(labelOf(block.columns.get(group)![row]));
    }
    return pairs;
  }

  /** A number, or what makes the error once the place is known. */
  private valueOf(cell: TableCell, isTarget: boolean): number | ((place: string, column: string) => Error) {
    const { from, classes } = this;
    const fault =
      (expected: string, advice: string, create = rangeError) =>
      (place: string, column: string): Error =>
        create(
          `${place}: expected ${expected} in ${column}, got ${cell === null || cell === undefined ? 'none' : describe(labelOf(cell))}; ${advice}`,
        );
    const isLabel = classes !== undefined && (isTarget || from === 'labels');
    if (cell === null || cell === undefined) {
      const asClass = isLabel ? ', or if a word such as None is a class, name it in --classes' : '';
      return fault('a value', `leave such rows out with --skip-missing${asClass}`, formatError);
    }
    if (isLabel) {
      const index = classes.indexOf(labelOf(cell)!);
      return index ?? fault(`one of the classes ${listNames(classes.names)}`, 'correct it, or list all with --classes');
    }
    if (typeof cell === 'string' || cell instanceof Date)
      return fault('a number', 'for classes use --from labels', typeError);
    const value = Number(cell);
    if (from === 'probabilities' && !(value >= 0 && value <= 1)) {
      return fault('a probability from 0 to 1', 'for scores before a softmax or sigmoid use --from logits');
    }
    // −∞ rules out one of several classes.
    const isUsable = Number.isFinite(value) || (value < 0 && from === 'logits' && !classes!.isBinary);
    return isUsable ? value : fault('a finite number', 'correct it');
  }
}
