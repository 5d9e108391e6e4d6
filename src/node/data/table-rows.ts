import { formatError, within } from '../../core/checks/index.js';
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

/** A part's name is its path, unless it is open already. */
export type OpenPart = TablePart & { readonly input?: InputFile };

/**
 * The rows of a table in one or more files. The type of a column follows from all of its cells, so the files are read
 * once before their rows can be trusted. A pipe is copied to disk for that.
 */
export class TableRows {
  readonly table: RowTable;
  /** Those that were opened by their paths, which cannot be done twice. */
  private readonly pipes = new Map<OpenPart, InputFile>();

  /** `onBytes` is told how much of the files has been read in the current pass. */
  constructor(
    private readonly parts: readonly OpenPart[],
    options: RowTableOptions,
    private readonly onBytes?: (done: number) => void,
  ) {
    this.table = new RowTable(options);
  }

  /** Reads everything for the types of the columns, after which `blocks` gives the rows. */
  async survey(): Promise<void> {
    this.table.isSurveying = true;
    // A survey gives no block, so this reads to the end.
    await this.blocks().next();
    this.settle();
  }

  /**
   * As `survey`, but hands on the rows as the first values of their columns suggest, which mostly saves a pass. Tells
   * whether those rows were right.
   */
  async tryInOnePass(onBlock: (block: RowBlock) => void): Promise<boolean> {
    const { table } = this;
    // Which columns the names stand for is known only at the end.
    table.isSurveying = table.options.columns !== undefined;
    for await (const block of this.blocks()) {
      table.isSurveying ||= table.isMisread;
      if (!table.isSurveying) onBlock(block);
    }
    const hasAllRows = !table.isSurveying;
    this.settle();
    return hasAllRows && !table.isMisread;
  }

  async *blocks(): AsyncGenerator<RowBlock, void> {
    let done = 0;
    for (const part of this.parts) {
      let input: InputFile | undefined;
      try {
        input = part.input ?? this.pipes.get(part) ?? (await InputFile.open(part.name));
        if (!part.input && input.size === undefined) this.pipes.set(part, input);
        yield* this.read(input, part, (bytes) => this.onBytes?.(done + bytes));
        done += input.size ?? 0;
      } catch (error) {
        throw fileError(error, part.name);
      } finally {
        if (!part.input && !this.pipes.has(part)) await input?.close();
      }
    }
    this.table.endBlock();
    yield* this.table.takeBlocks();
  }

  /** Closes what it has opened. */
  async close(): Promise<void> {
    for (const input of this.pipes.values()) await input.close();
  }

  private settle(): void {
    this.table.isSurveying = false;
    within(this.parts[0].name, () => this.table.checkNames());
    this.table.settle();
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
    yield* encoding ? readJsonRows(chunks(), encoding, table, part) : readDelimitedRows(chunks(), table, part);
  }
}
