// The one place that calls the library to decode a file.
import {
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type AsyncBuffer,
  type ColumnChunk,
  type Compressors,
  type FileMetaData,
  type ParquetType,
  type RowGroup,
  type SchemaElement,
  type SchemaTree,
} from 'hyparquet';
import * as codecs from 'hyparquet-compressors';
import { snappyUncompressor } from 'hysnappy';
import { describe, formatError } from '../../../core/checks/index.js';
import { boundsOf, type Slice } from '../slice.js';
import { fieldsOf, type Field } from './columns.js';

const LARGEST_FOOTER = 64 << 20;
/** In the values of all chosen columns. A row group is decoded whole. */
const LARGEST_GROUP = 1 << 28;
/** The library's time for a call grows with the square of its columns, and it holds all of their bytes. */
const IN_ONE_CALL = { fields: 32, bytes: 1 << 22 };
/** Each stretch of a row group decodes only its own pages, but reads the bytes of all. */
const MOST_STRETCHES = 4;
/** Every slice parses the footer. Past this size that counts, at about the time of 32 bytes of data for each byte. */
const SLOW_FOOTER = { bytes: 1 << 18, cost: 32 };

/** The package's own table would fail to load where WebAssembly is forbidden. */
const COMPRESSORS: Compressors = {
  GZIP: codecs.decompressGzip,
  BROTLI: codecs.decompressBrotli,
  ZSTD: (input) => codecs.decompressZstd(input),
  LZ4: codecs.decompressLz4,
  LZ4_RAW: codecs.decompressLz4Raw,
};

/** The library's own Snappy takes seven times as long, but needs no WebAssembly. */
function withFastSnappy(): Compressors {
  try {
    return { ...COMPRESSORS, SNAPPY: snappyUncompressor() };
  } catch {
    return COMPRESSORS;
  }
}

type NumberKind = Float32ArrayConstructor | Float64ArrayConstructor;

const NUMBER_KINDS: Partial<Record<ParquetType, NumberKind>> = {
  FLOAT: Float32Array,
  DOUBLE: Float64Array,
  INT32: Float64Array,
};

/** Rows of one row group that are decoded together. */
export interface Stretch {
  readonly group: RowGroup;
  /** Within the group. */
  readonly start: number;
  readonly rows: number;
  /** How many rows of the file come before it. */
  readonly rowsBefore: number;
}

/** Those of one stretch, by field. */
export type Cells = ReadonlyMap<string, ArrayLike<unknown>>;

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

const elementsOf = ({ element, children }: SchemaTree): SchemaElement[] => [element, ...children.flatMap(elementsOf)];

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export class ParquetTable {
  readonly fields: readonly Field[];
  readonly rows: number;
  private readonly compressors = withFastSnappy();
  /** Of the fields whose cells fit a typed array. */
  private readonly numberKinds = new Map<string, NumberKind | undefined>();
  /** The part of the schema that describes each field. */
  private readonly schemas: ReadonlyMap<string, SchemaElement[]>;

  private constructor(
    private readonly file: AsyncBuffer,
    private readonly metadata: FileMetaData,
    private readonly slice: Slice | undefined,
  ) {
    this.fields = fieldsOf(metadata);
    this.rows = Number(metadata.num_rows);
    this.schemas = new Map(parquetSchema(metadata).children.map((tree) => [tree.element.name, elementsOf(tree)]));
    for (const { name, holds } of this.fields) {
      if (holds === 'numbers') this.numberKinds.set(name, NUMBER_KINDS[this.schemas.get(name)![0].type!]);
    }
  }

  /** Gives `undefined` for a later slice of a file that is not worth cutting. */
  static async open(file: AsyncBuffer, slice: Slice | undefined): Promise<ParquetTable | undefined> {
    const tail = new DataView(await file.slice(Math.max(0, file.byteLength - 8)));
    if (file.byteLength < 12 || new TextDecoder().decode(tail.buffer.slice(4)) !== 'PAR1')
      throw damaged('one with no footer');
    const length = tail.getUint32(0, true);
    if (length > Math.min(file.byteLength, LARGEST_FOOTER)) throw damaged(`a footer that claims ${length} bytes`);
    const isUncut = slice && length > SLOW_FOOTER.bytes && length * SLOW_FOOTER.cost * slice.count > file.byteLength;
    if (isUncut && slice.index > 0) return undefined;
    const metadata = await decoding('a footer', () => parquetMetadataAsync(file));
    const rows = sum(metadata.row_groups.map((group) => Number(group.num_rows)));
    if (rows !== Number(metadata.num_rows))
      throw damaged(`row groups of ${rows} rows in a table of ${metadata.num_rows}`);
    return new ParquetTable(file, metadata, isUncut ? undefined : slice);
  }

  /** The rows of the file or of the slice. No stretch is empty. */
  stretches(): Stretch[] {
    const { metadata, slice } = this;
    const groups = metadata.row_groups;
    // The pages of lists and structs cannot be passed over.
    const isFlat = metadata.schema
      .slice(1)
      .every((field) => !field.num_children && field.repetition_type !== 'REPEATED');
    const count = slice && isFlat ? Math.min(Math.ceil(slice.count / groups.length), MOST_STRETCHES) : 1;
    const stretches: Stretch[] = [];
    let rowsBefore = 0;
    for (const group of groups) {
      for (let index = 0; index < count; index++) {
        const [start, end] = boundsOf({ index, count }, Number(group.num_rows));
        if (end > start) stretches.push({ group, start, rows: end - start, rowsBefore });
        rowsBefore += end - start;
      }
    }
    return slice ? stretches.slice(...boundsOf(slice, stretches.length)) : stretches;
  }

  async read(stretch: Stretch, names: readonly string[]): Promise<Cells> {
    const { group } = stretch;
    const chunks = new Map(names.map((name) => [name, [] as ColumnChunk[]]));
    for (const chunk of group.columns) chunks.get(chunk.meta_data?.path_in_schema?.[0] ?? '')?.push(chunk);
    checkSize([...chunks.values()].flat(), Number(group.num_rows));

    const cells = new Map<string, ArrayLike<unknown>>();
    for (const call of inCalls(chunks)) {
      for (const [name, pages] of await decoding('a row group', () => this.decode(stretch, call))) {
        const Kind = this.numberKinds.get(name);
        const column = Kind ? joinNumbers(pages, Kind) : joinPages(pages);
        if (column.length !== stretch.rows)
          throw damaged(`${column.length} of ${stretch.rows} rows in the column ${describe(name)}`);
        cells.set(name, column);
      }
    }
    return cells;
  }

  private async decode({ group, start, rows }: Stretch, chunks: FieldChunks): Promise<Map<string, Page[]>> {
    const { file, metadata, schemas } = this;
    const names = [...chunks.keys()];
    const pages = new Map(names.map((name) => [name, [] as Page[]]));
    // What a damaged group holds past its last row must be counted.
    const end = start + rows < group.num_rows ? start + rows : Infinity;
    await parquetRead({
      file,
      // At each call, the library walks all the row groups and columns that it is told of.
      metadata: {
        ...metadata,
        schema: [{ ...metadata.schema[0], num_children: names.length }, ...names.flatMap((name) => schemas.get(name)!)],
        row_groups: [{ ...group, columns: [...chunks.values()].flat() }],
        num_rows: group.num_rows,
      },
      columns: names,
      rowStart: start,
      rowEnd: start + rows,
      compressors: this.compressors,
      onChunk({ columnName, columnData, rowStart, rowEnd }) {
        const isWhole = rowStart >= start && rowEnd <= end;
        const page = isWhole ? columnData : columnData.slice(Math.max(0, start - rowStart), end - rowStart);
        pages.get(columnName)?.push(page);
      },
    });
    return pages;
  }
}

type FieldChunks = ReadonlyMap<string, readonly ColumnChunk[]>;
type Page = ArrayLike<unknown>;

function checkSize(chunks: readonly ColumnChunk[], rows: number): void {
  const values = sum(chunks.map((chunk) => Math.max(Number(chunk.meta_data!.num_values), rows)));
  if (values <= LARGEST_GROUP) return;
  throw formatError(
    `expected at most ${LARGEST_GROUP} values in a row group, got ${values}; ` +
      'take fewer with the option columns (--columns), or write the file with a smaller row_group_size',
  );
}

function* inCalls(chunks: FieldChunks): Generator<FieldChunks, void> {
  let call = new Map<string, readonly ColumnChunk[]>();
  let bytes = 0;
  for (const [name, own] of chunks) {
    bytes += sum(own.map((chunk) => Number(chunk.meta_data!.total_compressed_size)));
    if (call.set(name, own).size < IN_ONE_CALL.fields && bytes < IN_ONE_CALL.bytes) continue;
    yield call;
    [call, bytes] = [new Map(), 0];
  }
  if (call.size > 0) yield call;
}

/** A null becomes NaN. The pages of a column are of several kinds, by their encoding and their nulls. */
function joinNumbers(pages: readonly Page[], Kind: NumberKind): ArrayLike<number> {
  const cells = new Kind(sum(pages.map(({ length }) => length)));
  let row = 0;
  for (const page of pages) {
    if (Array.isArray(page)) for (let index = 0; index < page.length; index++) cells[row + index] = page[index] ?? NaN;
    else cells.set(page as ArrayLike<number>, row);
    row += page.length;
  }
  return cells;
}

function joinPages(pages: readonly Page[]): ArrayLike<unknown> {
  if (pages.length === 1) return pages[0];
  const cells = new Array<unknown>(sum(pages.map(({ length }) => length)));
  let row = 0;
  for (const page of pages) {
    for (let index = 0; index < page.length; index++) cells[row++] = page[index];
  }
  return cells;
}
