import { parquetMetadataAsync, parquetRead, type AsyncBuffer, type DecodedArray, type FileMetaData } from 'hyparquet';
import { describe, formatError } from '../../../core/checks/index.js';
import type { TableBlock } from '../index.js';
import { chooseColumns, numericFields, type Column } from './columns.js';
import { COMPRESSORS } from './compressors.js';

const LARGEST_FOOTER = 64 << 20;
/** In the values of all chosen columns. A row group is decoded whole. */
const LARGEST_GROUP = 1 << 28;
const BLOCK_VALUES = 1 << 16;

/** The numbers of a Parquet file, a row group at a time. It takes `wanted`, or else every numeric column. */
export async function* readParquet(
  file: AsyncBuffer,
  wanted: readonly string[] | undefined,
  onShare?: (share: number) => void,
): AsyncGenerator<TableBlock, void> {
  const metadata = await readFooter(file);
  const { numeric, others } = numericFields(metadata);
  let chosen: { columns: Column[]; ignored: string[] } | undefined;
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rows = Number(group.num_rows);
    if (rows === 0) continue;
    const mayBeWanted = (name: string): boolean =>
      wanted?.some((one) => one.toLowerCase().startsWith(name.toLowerCase())) ?? true;
    const names = chosen ? [...new Set(chosen.columns.map(({ field }) => field))] : numeric.filter(mayBeWanted);
    const fields = await readGroup(file, metadata, group, names);
    chosen ??= chooseColumns(fields, wanted, [...numeric.filter((name) => !fields.has(name)), ...others]);
    const { columns, ignored } = chosen;
    const labels = columns.map(({ name }) => name);
    const blockRows = Math.ceil(BLOCK_VALUES / columns.length);
    for (let first = 0; first < rows; first += blockRows) {
      const count = Math.min(blockRows, rows - first);
      onShare?.((rowStart + first + count) / Number(metadata.num_rows));
      yield {
        columns: labels,
        hasNames: true,
        ignored,
        rows: count,
        data: toBlock(fields, columns, first, count, rowStart),
      };
    }
    rowStart += rows;
  }
}

const damaged = (problem: string, cause?: unknown): Error =>
  formatError(`expected a whole Parquet file, got ${problem}; it is cut off or damaged`, { cause });

/** What the library throws is a fault of the file, unless it comes from the system. */
async function decoding<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (Object(error).syscall !== undefined) throw error;
    throw damaged(`${what} that cannot be read (${(error as Error).message})`, error);
  }
}

async function readFooter(file: AsyncBuffer): Promise<FileMetaData> {
  const tail = new DataView(await file.slice(Math.max(0, file.byteLength - 8)));
  if (file.byteLength < 12 || new TextDecoder().decode(tail.buffer.slice(4)) !== 'PAR1')
    throw damaged('one with no footer');
  const length = tail.getUint32(0, true);
  if (length > Math.min(file.byteLength, LARGEST_FOOTER)) throw damaged(`a footer that claims ${length} bytes`);
  const metadata = await decoding('a footer', () => parquetMetadataAsync(file));
  const rows = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  if (rows !== Number(metadata.num_rows))
    throw damaged(`row groups of ${rows} rows in a table of ${metadata.num_rows}`);
  return metadata;
}

async function readGroup(
  file: AsyncBuffer,
  metadata: FileMetaData,
  group: FileMetaData['row_groups'][number],
  names: string[],
): Promise<Map<string, ArrayLike<unknown>>> {
  const isRead = new Set(names);
  const chunks = group.columns
    .map((column) => column.meta_data)
    .filter((chunk) => isRead.has(chunk?.path_in_schema?.[0] ?? ''));
  const values = chunks.reduce((sum, chunk) => sum + Math.max(Number(chunk!.num_values), Number(group.num_rows)), 0);
  if (values > LARGEST_GROUP) {
    throw formatError(
      `expected at most ${LARGEST_GROUP} values in a row group, got ${values}; ` +
        'take fewer with the option columns (--columns), or write the file with a smaller row_group_size',
    );
  }
  const rows = Number(group.num_rows);
  const pages = new Map(names.map((name) => [name, [] as DecodedArray[]]));
  await decoding('a row group', () =>
    parquetRead({
      file,
      // The library walks all the row groups that it is told of, at each call.
      metadata: { ...metadata, row_groups: [group], num_rows: group.num_rows },
      columns: names,
      compressors: COMPRESSORS,
      onChunk: ({ columnName, columnData }) => void pages.get(columnName)?.push(columnData),
    }),
  );
  return new Map(
    names.map((name) => {
      const cells = joinPages(pages.get(name)!);
      if (cells.length !== rows) throw damaged(`${cells.length} of ${rows} rows in the column ${describe(name)}`);
      return [name, cells];
    }),
  );
}

function joinPages(pages: readonly ArrayLike<unknown>[]): ArrayLike<unknown> {
  if (pages.length === 1) return pages[0];
  const cells = new Array<unknown>(pages.reduce((sum, { length }) => sum + length, 0));
  let row = 0;
  for (const page of pages) {
    for (let index = 0; index < page.length; index++) cells[row++] = page[index];
  }
  return cells;
}

function toBlock(
  fields: ReadonlyMap<string, ArrayLike<unknown>>,
  columns: readonly Column[],
  first: number,
  rows: number,
  rowStart: number,
): Float64Array {
  const data = new Float64Array(rows * columns.length);
  columns.forEach(({ field, item, length }, place) => {
    const cells = fields.get(field)!;
    for (let row = 0; row < rows; row++) {
      let cell = cells[first + row];
      if (item !== undefined && cell !== null && cell !== undefined) {
        const list = cell as ArrayLike<unknown>;
        if (list.length !== length) {
          throw formatError(
            `row ${rowStart + first + row + 1}: expected ${length} values in the list ${describe(field)}, got ${list.length}; ` +
              'leave it out with the option columns (--columns)',
          );
        }
        cell = list[item];
      }
      data[row * columns.length + place] = Number(cell ?? NaN);
    }
  });
  return data;
}
