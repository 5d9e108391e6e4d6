const DEFAULT_WIDTH = 80;
const NARROWEST = 24;
const WIDEST = 400;
/** Cyan, yellow, magenta, green, blue and red, which the terminal fits to its theme, and then their bright forms. */
const COLOURS = [36, 33, 35, 32, 34, 31, 96, 93, 95, 92, 94, 91];

/** Where a chart is to be shown. */
export interface Screen {
  readonly width: number;
  paint(text: string, curve: number): string;
}

/** Standard output, as it is now. Node's `hasColors` goes by `NO_COLOR` and `TERM`. */
export function currentScreen(): Screen {
  const { stdout, env } = process;
  const hasColours = stdout.isTTY && stdout.hasColors();
  const width = stdout.columns || Math.floor(Number(env.COLUMNS)) || DEFAULT_WIDTH;
  return {
    width: Math.min(Math.max(width, NARROWEST), WIDEST),
    paint: (text, curve) => (hasColours ? `\x1b[${COLOURS[curve]}m${text}\x1b[39m` : text),
  };
}
