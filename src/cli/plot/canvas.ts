const BLANK_BRAILLE = 0x2800;
/** The bit of each dot of a Braille character, by row and column. */
const DOT_BITS = [
  [0x01, 0x08],
  [0x02, 0x10],
  [0x04, 0x20],
  [0x40, 0x80],
];

export const DOTS_ACROSS = 2;
export const DOTS_DOWN = 4;

/** In dots, from the top left. */
export type Dot = readonly [x: number, y: number];

/** One character of a chart. */
export interface Cell {
  dots: number;
  /** The curves that pass through it. The last is on top. */
  readonly curves: number[];
  /** A letter or a sign, which hides the dots. */
  mark?: { readonly text: string; readonly curve: number };
}

/** A grid of characters, each with 2 × 4 dots. */
export class Canvas {
  readonly rows: Cell[][];

  constructor(width: number, height: number) {
    this.rows = Array.from({ length: height }, () => Array.from({ length: width }, () => ({ dots: 0, curves: [] })));
  }

  cellAt([x, y]: Dot): Cell {
    return this.rows[Math.floor(y / DOTS_DOWN)][Math.floor(x / DOTS_ACROSS)];
  }

  line([x0, y0]: Dot, [x1, y1]: Dot, curve: number): void {
    const length = Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0), 1);
    for (let along = 0; along <= length; along++) {
      const x = Math.round(x0 + ((x1 - x0) * along) / length);
      const y = Math.round(y0 + ((y1 - y0) * along) / length);
      const cell = this.cellAt([x, y]);
      cell.dots |= DOT_BITS[y % DOTS_DOWN][x % DOTS_ACROSS];
      if (cell.curves.at(-1) !== curve) cell.curves.push(curve);
    }
  }

  lines(paint: (text: string, curve: number) => string): string[] {
    function textOf({ dots, curves, mark }: Cell): string {
      if (mark) return paint(mark.text, mark.curve);
      return dots === 0 ? ' ' : paint(String.fromCharCode(BLANK_BRAILLE + dots), curves.at(-1)!);
    }
    return this.rows.map((row) => row.map(textOf).join('').trimEnd());
  }
}
