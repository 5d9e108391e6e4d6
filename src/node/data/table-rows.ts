import { formatError } from '../../core/checks/index.js';
import { foreignContent } from '../../formats/binary/describe-content.js';
import { fileError } from '../../formats/files/file-error.js';
import { InputFile } from '../../formats/files/input-file.js';
import {
  JSON_HEAD,
  jsonEncoding,
  readDelimitedRows,
  readJsonRows,
  RowTable,
  type RowBlock,
  type RowTableOptions,
  type TablePart,
} from '../../formats/tables/rows/index.js';
import { isParquet, parquetBuffer } from './parquet-file.js';
import { textSlice } from './text-slice.js';

/** A part's name is its path, unless it is open already. A pipe cannot be opened twice, so it is left in `input`. */
export type OpenPart = TablePart & { input?: InputFile };

/**
 * The rows of a table in one or more files. The type of a column follows from all of its cells, so the files are read
 * once before their rows can be trusted. A pipe is copied to disk for that.
 */
export class TableRows {
  readonly table: RowTable;

  /** `onBytes` is told how much of the files has been read in the current pass. */
  constructor(
    private readonly parts: readonly OpenPart[],
    options: RowTableOptions,
    private readonly onBytes?: (done: number) => void,
  ) {
    this.table = new RowTable(options);
  }

  /** Reads everything for the types of the columns. Once the table is settled, `blocks` gives the rows. */
  async survey(): Promise<void> {
    this.table.startSurvey();
    // A survey gives no block, so this reads to the end.
    await this.blocks().next();
  }

  /** As `survey`, but gives the rows as the first values of their columns suggest, until the table `isMisread`. */
  async *likelyBlocks(): AsyncGenerator<RowBlock, void> {
    const { table } = this;
    // Which columns the names stand for is known only at the end.
    if (table.options.columns) table.startSurvey();
    for await (const block of this.blocks()) {
      if (table.isMisread) table.startSurvey();
      else yield block;
    }
  }

  async *blocks(): AsyncGenerator<RowBlock, void> {
    let done = 0;
    for (const part of this.parts) {
      let input: InputFile | undefined;
      try {
        input = part.input ?? (await InputFile.open(part.name));
        if (input.size === undefined) part.input = input;
        yield* this.read(input, part, (bytes) => this.onBytes?.(done + bytes));
        done += input.size ?? 0;
      } catch (error) {
        throw fileError(error, part.name);
      } finally {
        if (!part.input) await input?.close();
      }
    }
    this.table.endBlock();
    yield* this.table.takeBlocks();
  }

  private async *read(
    input: InputFile,
    part: TablePart,
    onBytes: (done: number) => void,
  ): AsyncGenerator<RowBlock, void> {
    const { table } = this;
    const head = await input.peek(JSON_HEAD);
    if (isParquet(head)) {
      const { readParquetRows } = await import('../../formats/tables/parquet/parquet-rows.js');
      const file = await parquetBuffer(input);
      return yield* readParquetRows(file, table, part, (share) => onBytes(share * file.byteLength));
    }
    const foreign = foreignContent(head);
    if (foreign) throw formatError(`expected a table as CSV, Parquet or JSON, got ${foreign}`);
    async function* chunks(): AsyncGenerator<Uint8Array, void> {
      let done = 0;
      for await (const chunk of input.preview()) {
        yield chunk;
        onBytes((done += chunk.length));
      }
    }
    const encoding = jsonEncoding(head, table.options);
    const text = part.slice
      ? await textSlice(input, head, part.slice, { ...table.options, isJson: encoding !== undefined })
      : { chunks: chunks() };
    if (text) yield* encoding ? readJsonRows(text.chunks, encoding, table, part) : readDelimitedRows(text, table, part);
  }
}
