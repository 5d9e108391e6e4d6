import { InvalidArgumentError, Option, type Command } from 'commander';
import Papa from 'papaparse';
import { checkValue } from '../core/checks/index.js';
import { tableRules, type TableOptions } from '../formats/tables/index.js';
import type { RowOptions } from '../formats/tables/rows/index.js';
import type { ColumnType } from '../statistics/index.js';

const SEPARATOR_NAMES = new Map([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', ' '],
]);

/** Adds a flag for each of the `TableOptions`, whose values `command.opts()` then holds under the same names. */
export function addTableFlags(command: Command, { hasColumns = true } = {}): Command {
  if (hasColumns) {
    command.option(
      '--columns <a,b>',
      'read only these columns; may be repeated; quote a name with a comma, as in CSV',
      addColumns,
    );
  }
  return command
    .option(
      '--separator <character>',
      'what parts the cells: a character, "tab" or "space"',
      checked('separator', (text) => SEPARATOR_NAMES.get(text) ?? text),
    )
    .option('--decimal <mark>', 'the decimal mark: "." or ","', checked('decimal', String))
    .option('--header <line>', 'the line that names the columns, from 1, or "false"', checked('header', toLine))
    .option('--encoding <name>', 'the text encoding if not UTF-8, such as windows-1252', checked('encoding', String));
}

export function addThreadsFlag(command: Command): Command {
  return command.option(
    '--threads <count>',
    'the most threads to read with (default: one for each core)',
    parseThreads,
  );
}

function parseThreads(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number from 1.');
}

/** As `addTableFlags`, for all of the `RowOptions` and `ThreadOptions`. */
export function addRowFlags(command: Command, choice?: { hasColumns: boolean }): Command {
  const dates = new Option('--dates <order>', 'what 01/02/2024 is').choices(['day-first', 'month-first']);
  addTableFlags(command, choice)
    .option('--types <a=TYPE>', 'read a column as a number, category, date or identifier; may be repeated', addTypes)
    .addOption(dates);
  return addThreadsFlag(command);
}

function addTypes(text: string, earlier: RowOptions['types']): RowOptions['types'] {
  const pair = /(.+?)\s*[=:]\s*(number|category|date|identifier)\s*(?:,\s*|$)/gy;
  if (text === '' || text.replace(pair, '') !== '') {
    throw new InvalidArgumentError('Expected a column and number, category, date or identifier, as zip=category.');
  }
  const types = Array.from(text.matchAll(pair), ([, name, type]) => [name, type as ColumnType] as const);
  return { ...earlier, ...Object.fromEntries(types) };
}

export function addColumns(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...(checked('columns', toNames)(text) as string[])];
}

function toNames(text: string): string[] {
  const cells = Papa.parse<string[]>(text, { delimiter: ',' }).data.flat();
  return cells.map((name) => name.trim()).filter(Boolean);
}

const toLine = (text: string): unknown => (text === 'false' ? false : /^\d+$/.test(text) ? Number(text) : text);

function checked(name: keyof TableOptions, parse: (text: string) => unknown): (text: string) => unknown {
  return (text) => {
    const value = parse(text);
    try {
      checkValue(name, value, tableRules[name]);
    } catch {
      throw new InvalidArgumentError(`Expected ${tableRules[name].expected}.`);
    }
    return value;
  };
}
