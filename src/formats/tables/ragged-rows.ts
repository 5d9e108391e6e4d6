import type { SampleRow } from './sample-rows.js';

/** A row that waits for the next one to be judged. */
interface DoubtfulRow {
  /** Given where the next row is whole. */
  readonly warning: string;
  /** Called where it is not. */
  readonly otherwise?: () => void;
  /** Whether the warning also holds where no row follows. */
  readonly mayBeLast?: boolean;
  /** Whether a file that is still being written is judged without waiting for another row. */
  readonly isUrgent?: boolean;
}

/**
 * A log's writer may be killed, resumed or run twice, so a row may have the wrong number of cells. Whether that is
 * damage to one row or the way of the whole table shows only in the rows around it.
 */
export class RaggedRows {
  /** Whether the row before was whole. */
  followsWholeRow = false;
  private doubtful: DoubtfulRow | undefined;

  constructor(private readonly warn: (message: string) => void) {}

  addWhole(): void {
    if (this.doubtful) this.warn(this.doubtful.warning);
    this.doubtful = undefined;
    this.followsWholeRow = true;
  }

  /** Any other row, or a new header. */
  addOther(doubtful?: DoubtfulRow): void {
    const former = this.doubtful;
    this.doubtful = doubtful;
    this.followsWholeRow = false;
    former?.otherwise?.();
  }

  pause(): void {
    if (this.doubtful?.isUrgent) this.end();
  }

  end(): void {
    if (this.doubtful?.mayBeLast) this.addWhole();
    else this.addOther();
  }
}

/** Whether short rows are so common in the top of a table that they are its writer's way of leaving cells empty. */
export function hasManyShortRows(sample: readonly SampleRow[], width: number): boolean {
  const short = sample.filter(({ cells }) => cells.length < width);
  // A lone cell is more often what is left of a row, so it takes more of those.
  const longer = short.filter(({ cells }) => cells.length > 1).length;
  return (longer > 1 && longer * 10 > sample.length) || (short.length > 1 && short.length * 2 >= sample.length);
}

/** Whether a row is the start of a number with the header right behind it, as in "12step,loss". */
export function endsInHeader([first, ...others]: readonly string[], [name, ...otherNames]: readonly string[]): boolean {
  return name !== '' && first.endsWith(name) && /^-?\d/.test(first) && others.join() === otherNames.join();
}
