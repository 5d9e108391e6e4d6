import stringWidth from 'string-width';
import { printable } from '../messages.js';
import { columnsText, columnWidth, GAP, type TextColumn } from '../summary/text-table.js';
import { counted } from '../wording.js';

/** Text is cut to this before a parameter is left out, and the names further only when none is left. */
const SHORT_TEXT = 24;
const SHORTEST_NAME = 8;
export const NONE = '-';

interface Table {
  readonly names: TextColumn;
  readonly params: readonly TextColumn[];
  /** These are never cut. */
  readonly results: readonly TextColumn[];
}

const widthOf = (columns: readonly TextColumn[]): number =>
  columns.reduce((sum, column) => sum + columnWidth(column) + GAP.length, 0);

/** The table within `width` cells of a terminal: long text loses its middle, and then parameters are left out. */
export function fitTable({ names, params, results }: Table, width: number): string {
  const room = width + GAP.length - widthOf(results);
  if (widthOf([names, ...params]) <= room) return columnsText([names, ...params, ...results]);

  const bareNames = withoutFileName(names);
  const short = params.map((column) => cutColumn(column, SHORT_TEXT));
  const kept = new Set<TextColumn>();
  let left = room - widthOf([cutColumn(bareNames, SHORT_TEXT)]);
  for (const column of [...short].sort((a, b) => dullness(a) - dullness(b))) {
    if (widthOf([column]) > left) continue;
    kept.add(column);
    left -= widthOf([column]);
  }
  const shown = short.filter((column) => kept.has(column));
  const nameWidth = Math.max(SHORTEST_NAME, room - widthOf(shown) - GAP.length);
  const table = columnsText([cutColumn(bareNames, nameWidth), ...shown, ...results]);
  const leftOut = params.length - shown.length;
  return leftOut > 0
    ? `${table}\n${wrap(`No room for ${counted(leftOut, 'more parameter')}; --csv prints all.`, width)}`
    : table;
}

/** Text that is another in each row, such as a run's own folder, says the least. */
const isLabel = ({ cells, isNumeric }: TextColumn): boolean => !isNumeric && new Set(cells).size === cells.length;

/** But for a parameter with one value, which some runs just lack, as the defaults of another trainer. */
function dullness(column: TextColumn): number {
  const values = new Set(column.cells.filter((cell) => cell !== NONE));
  return values.size === 1 ? 2 : Number(isLabel(column));
}

/** Leaves out an ending such as `/metrics.csv` that all names share. */
export function withoutFileName(column: TextColumn): TextColumn {
  const ending = /[\\/][^\\/]+$/.exec(column.cells[0])?.[0];
  if (!ending || !column.cells.every((name) => name.endsWith(ending))) return column;
  return { ...column, cells: column.cells.map((name) => name.slice(0, -ending.length)) };
}

function cutColumn({ heading, cells, isNumeric }: TextColumn, width: number): TextColumn {
  return { heading: cut(heading, width), cells: cells.map((cell) => cut(cell, width)), isNumeric };
}

const segmenter = new Intl.Segmenter();
/** Whole characters as a reader sees them, so that no emoji or accent is split. */
const charactersOf = (text: string): string[] => Array.from(segmenter.segment(text), ({ segment }) => segment);

/** How many of the first characters fit into `width`. */
function fitting(characters: readonly string[], width: number): number {
  let used = 0;
  const count = characters.findIndex((character) => (used += stringWidth(character)) > width);
  return count < 0 ? characters.length : count;
}

/** Names tend to differ at their start or at their end, so the middle goes. */
export function cut(given: string, width: number): string {
  const text = printable(given);
  // No character of any use is longer, and a value may be a page of text.
  const enough = 16 * width;
  if (text.length <= enough && stringWidth(text) <= width) return text;
  const first = charactersOf(text.slice(0, enough));
  const start = first.slice(0, fitting(first, Math.floor((width - 1) / 2))).join('');
  const last = charactersOf(text.slice(-enough)).reverse();
  const end = last.slice(0, fitting(last, width - 1 - stringWidth(start))).reverse();
  return `${start}…${end.join('')}`;
}

/** A sentence as lines of at most `width`. */
export function wrap(sentence: string, width: number): string {
  const lines: string[] = [];
  for (const word of sentence.split(' ').map((part) => cut(part, width))) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && stringWidth(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines.map((line) => `${line}\n`).join('');
}
