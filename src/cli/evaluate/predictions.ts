// From the rows of a file of predictions to what the statistics take, with errors that name the row.
import { describe, formatError, listNames, locate, rangeError, typeError } from '../../core/checks/index.js';
import type { RowBlock } from '../../formats/tables/rows/index.js';
import { isMissingCell, toCategory, type Category, type TableCell } from '../../statistics/index.js';
import { dateText } from '../wording.js';
import { classFinder, type Classes } from './classes.js';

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
export const MOST_LABELS = 100_000;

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
  private readonly indexOf: (label: Category) => number | undefined;

  /** A regression has no `classes`. */
  constructor(
    private readonly columns: Columns,
    private readonly from: PredictionKind,
    private readonly classes: Classes | undefined,
    private readonly skipsMissing: boolean,
  ) {
    this.indexOf = classFinder(classes?.names ?? []);
  }

  read(block: RowBlock): Pairs {
    const { target, predictions, group } = this.columns;
    const names = [target, ...predictions];
    const cells = names.map((name) => block.columns.get(name)!);
    const flagged = names.map((name, place) => `${place === 0 ? '--target' : '--prediction'} ${describe(name)}`);
    const pairs: Pairs = { predictions: [], targets: [], groups: [] };
    for (let row = 0; row < block.rows; row++) {
      if (this.skipsMissing && cells.some((column) => isMissingCell(column[row]))) {
        this.skipped++;
        continue;
      }
      try {
        pairs.targets.push(
          this.classes ? this.classOf(cells[0][row], flagged[0]) : this.numberOf(cells[0][row], flagged[0]),
        );
        for (let place = 1; place < names.length; place++) {
          const [cell, column] = [cells[place][row], flagged[place]];
          pairs.predictions.push(this.from === 'labels' ? this.classOf(cell, column) : this.numberOf(cell, column));
        }
      } catch (error) {
        throw locate(error, block.placeOf(row));
      }
      if (group !== undefined) pairs.groups.push(labelOf(block.columns.get(group)![row]));
    }
    return pairs;
  }

  private classOf(cell: TableCell, column: string): number {
    const label = labelOf(cell);
    if (label === undefined) throw noValue(column, ', or if a word such as None is a class, name it in --classes');
    const index = this.indexOf(label);
    if (index !== undefined) return index;
    throw rangeError(
      `expected one of the classes ${listNames(this.classes!.names)} in ${column}, got ${describe(label)}; ` +
        'correct it, or list all with --classes',
    );
  }

  private numberOf(cell: TableCell, column: string): number {
    const { from, classes } = this;
    if (isMissingCell(cell)) throw noValue(column);
    if (typeof cell === 'string' || cell instanceof Date) {
      throw typeError(`expected a number in ${column}, got ${describe(labelOf(cell))}; for classes use --from labels`);
    }
    const value = Number(cell);
    if (from === 'probabilities' && !(value >= 0 && value <= 1)) {
      throw rangeError(
        `expected a probability from 0 to 1 in ${column}, got ${value}; ` +
          'for scores before a softmax or sigmoid use --from logits',
      );
    }
    // −∞ rules out one of several classes.
    if (Number.isFinite(value) || (value < 0 && from === 'logits' && !classes!.isBinary)) return value;
    throw rangeError(`expected a finite number in ${column}, got ${value}; correct it`);
  }
}

const noValue = (column: string, moreAdvice = ''): Error =>
  formatError(`expected a value in ${column}, got none; leave such rows out with --skip-missing${moreAdvice}`);
