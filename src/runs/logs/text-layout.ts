// Which of the three layouts of text a log has, as its first lines show.
import { cellValue, isRemark, namesPosition } from '../../formats/tables/index.js';
import { startsJson } from '../../formats/text/index.js';
import { isMetricName } from '../metric-names.js';

/** Of a longer line, this much tells what it is. */
const TELLING_CHARACTERS = 2000;
const SEPARATORS = [',', ';', '\t', '|', / +/];
/** As `0 val 11.0` and `loss 0.5`. */
const LONG_FORM_ROW = /^\s*(?:\d+\s+(?:\S+\s+)?)?[^\s:=]+\s+[^\s:=]+\s*$/;

const isNumber = (cell: string): boolean => (cellValue(cell, '.') ?? cellValue(cell, ',')) !== undefined;
const isMostlyNumbers = (cells: readonly string[]): boolean => 2 * cells.filter(isNumber).length > cells.length;

function cellsOf(line: string, separator: string | RegExp): string[] {
  const unquote = (_quoted: string, cell: string): string => (isNumber(cell) ? '0' : cell.replace(/[\s,;|]/g, '_'));
  const cells = line
    .slice(0, TELLING_CHARACTERS)
    .replace(/"([^"]*)"/g, unquote)
    .replace(/^ +| +$/g, '')
    .split(separator);
  return cells.map((cell) => cell.trim());
}

/** Whether a line is neither empty nor a comment. */
export const hasContent = (line: string): boolean => line.trim() !== '' && !isRemark(line);

/** Python prints a dict with single quotes, and a counter in brackets may start a line of text. */
export const isJsonLine = (line: string): boolean =>
  startsJson(line) && !/^\s*(\{\s*'|\[[^"[\]]*\]\s*[\p{L}[])/u.test(line);

/** Whether a line could be a row of a table that has no header. */
export function isRow(line: string): boolean {
  const cells = cellsOf(line, /[\s,;]+/);
  if (namesPosition(cells) || /[:=]/.test(cells[0].replace(/\d:\d/g, ''))) return false;
  return isMostlyNumbers(cells) || (LONG_FORM_ROW.test(line.slice(0, TELLING_CHARACTERS)) && isNumber(cells.at(-1)!));
}

/** Whether a line is neither a row nor JSON, nor a part of a document that the file starts with. */
export const isProse = (line: string, startsWithJson: boolean): boolean =>
  !isRow(line) && !isJsonLine(line) && !(startsWithJson && /^[\s"{}\]]/.test(line));

/** Whether a number stands by itself between separators. */
export const hasNumberCell = (line: string): boolean => cellsOf(line, /[,;\t|]/).some(isNumber);

/** Whether a line has no number and names a step, as the header of a log does. */
export function isLogHeader(line: string): boolean {
  const cells = cellsOf(line, /[,;\t|]/);
  return cells.length > 1 && namesPosition(cells) && !cells.some(isNumber);
}

/** Further down, a header must name a step or a metric: a model's summary is a table too. */
export function isHeaderAndRow(header: string, row: string, isAtTop: boolean): boolean {
  return SEPARATORS.some((separator, rank) => {
    const [names, cells] = [cellsOf(header, separator), cellsOf(row, separator)];
    if (names.length < 2 || names.length !== cells.length || names.some(isNumber)) return false;
    if (!(typeof separator === 'string' ? cells.some(isNumber) : isMostlyNumbers(cells))) return false;
    // The comma of "Total params: 50,890" parts no cells.
    if (cells.some((cell) => /^\p{L}[^:]*: +\d+$/u.test(cell))) return false;
    return (
      (isAtTop && rank < 3) || namesPosition(names) || names.some((name) => !/\d\.\d/.test(name) && isMetricName(name))
    );
  });
}
