import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { formatError, isObject, locate } from '../../../core/checks/index.js';
import { parseJson, quoteWords, startsJson } from '../../text/index.js';
import type { TableOptions } from '../options.js';
import type { Chunks } from '../read-table.js';
import { isRemark } from '../row-splitter.js';
import { rowEnder, type TablePart } from './delimited-rows.js';
import { AS_RECORDS, JsonRecords } from './json-records.js';
import type { RowBlock, RowTable } from './row-table.js';

/** How many leading bytes tell whether a table is JSON. */
export const JSON_HEAD = 1024;

const LONG_INTEGER = /(?<=[:,[]\s?)-?\d{16,40}(?=\s*[,}\]])/;
/** No character that text may hold. */
const INTEGER_MARK = '\uffff';
const MARKED_INTEGER = /^\uffff-?\d{16,40}$/;

/** The encoding of a table that starts with these bytes, if it is JSON. */
export function jsonEncoding(head: Uint8Array, { encoding, header }: TableOptions): string | undefined {
  const decoder = new TextDecoder(getBOMEncoding(head) ?? encoding);
  const lines = decoder.decode(head).split(/[\r\n]/);
  const firstLine = lines.find((line) => line.trim() !== '' && !isRemark(line));
  return header === undefined && firstLine !== undefined && startsJson(firstLine) ? decoder.encoding : undefined;
}

/** As `{"age": [31, 45]}` or `{"data": [{"age": 31}]}`, which as a record would be one strange row. */
function holdsWholeTable(record: object): boolean {
  const values: unknown[] = Object.values(record);
  const isNested = (value: unknown): boolean => typeof value === 'object' && value !== null;
  return values.every(isNested) || values.some((value) => Array.isArray(value) && isNested(value[0]));
}

/** Gives `table` the rows of JSON Lines or of a list of records, and yields the blocks that they fill. */
export async function* readJsonRows(
  chunks: Chunks,
  encoding: string,
  table: RowTable,
  part: TablePart,
): AsyncGenerator<RowBlock, void> {
  const file = part.name && `${part.name}: `;
  const sources = { row: `${file}row`, line: `${file}line` };
  let endRow: (() => void) | undefined;
  let count = 0;
  /** Adds the first record, which waits until it is known not to be a whole table. */
  let first: { text: string; line: number } | undefined;

  function add(text: string, number: number, isAlone = false): void {
    const noun = records.hasList ? 'row' : 'line';
    try {
      const record = parseRecord(text) as Record<string, unknown>;
      if (isAlone && record.format === 'rxjs-metrics') {
        throw formatError('expected a table, got a file of statistics; read it with the command summary or loadStats');
      }
      if (isAlone && holdsWholeTable(record)) throw formatError(`expected records, got one object; ${AS_RECORDS}`);
      table.startRow(sources[noun], number);
      for (const name in record) table.setValue(table.readerOf(name), unquoted(record[name]));
      if (!endRow) table.noteKeys(Object.keys(record));
      (endRow ??= rowEnder(table, part, Object.keys(record)))();
    } catch (error) {
      throw locate(error, `${noun} ${number}`);
    }
  }

  const records = new JsonRecords((text) => {
    if (++count === 1 && !records.hasList) return void (first = { text, line: records.recordLine });
    if (first) add(first.text, first.line);
    first = undefined;
    add(text, records.hasList ? count : records.recordLine);
  });
  const decoder = new TextDecoder(encoding, { fatal: true });
  function decode(chunk?: Uint8Array): string {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch (cause) {
      throw formatError(`expected ${encoding}, got other bytes; set the option encoding (--encoding)`, { cause });
    }
  }

  for await (const chunk of chunks) {
    records.add(decode(chunk));
    yield* table.takeBlocks();
  }
  records.add(decode());
  records.end();
  if (first) add(first.text, first.line, true);
}

/** `JSON.parse` would round integers past 2⁵³, such as ids, so they go through it as marked text. */
const parseRecord = (text: string): unknown =>
  parseJson(LONG_INTEGER.test(text) ? quoteWords(text, LONG_INTEGER, INTEGER_MARK) : text);

/** Undoes the quotes of `parseRecord`. Python writes a bare NaN for a missing value of any type. */
function unquoted(value: unknown): unknown {
  if (value === 'NaN') return null;
  if (typeof value === 'string') return MARKED_INTEGER.test(value) ? BigInt(value.slice(1)) : value;
  if (Array.isArray(value)) return value.map(unquoted);
  if (isObject(value)) for (const key in value) value[key] = unquoted(value[key]);
  return value;
}
