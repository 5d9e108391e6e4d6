// The lines are kept below the terminal's scrolling region, as apt keeps its progress bar. So whatever else is printed,
// even by the trainer straight to the terminal, scrolls above them and stays in the history. Nothing is ever erased but
// what lies below the cursor. The codes are the VT100's.
const SAVE_CURSOR = '\x1b7';
const RESTORE_CURSOR = '\x1b8';
/** Down one line in the same column, scrolling if need be. */
const INDEX = '\x1bD';
const ERASE_BELOW = '\x1b[J';
const ERASE_LINE = '\x1b[2K';
const NO_WRAP = '\x1b[?7l';
const WRAP = '\x1b[?7h';
const SCROLL_ALL = '\x1b[r';

const up = (lines: number): string => `\x1b[${lines}A`;
const toRow = (row: number): string => `\x1b[${row};1H`;
const scrollDownTo = (row: number): string => `\x1b[1;${row}r`;
const keepingCursor = (codes: string): string => SAVE_CURSOR + codes + RESTORE_CURSOR;

/** Lines that stay at the bottom of a terminal. */
export class PinnedLines {
  /** The size that room was made for, or `''` while there is none. */
  private layout = '';

  constructor(private readonly terminal: NodeJS.WriteStream) {}

  /** They must leave two rows of the terminal free. */
  show(lines: readonly string[]): void {
    const { rows, columns } = this.terminal;
    const top = rows - lines.length;
    const layout = `${rows} ${columns} ${lines.length}`;
    let codes = '';
    if (layout !== this.layout) {
      const room = INDEX.repeat(lines.length) + up(lines.length);
      codes = keepingCursor(SCROLL_ALL) + ERASE_BELOW + room + keepingCursor(scrollDownTo(top));
    }
    this.layout = layout;
    const drawn = lines.map((line, index) => toRow(top + 1 + index) + ERASE_LINE + line);
    this.terminal.write(codes + keepingCursor(NO_WRAP + drawn.join('') + WRAP));
  }

  /** Erases them, and gives the whole terminal back. */
  remove(): void {
    if (this.layout !== '') this.terminal.write(keepingCursor(SCROLL_ALL) + ERASE_BELOW);
    this.layout = '';
  }
}
