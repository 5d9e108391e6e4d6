import type { Stats } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { HistogramLogEntry } from '../log-entry.js';
import type { LogParser } from '../logs/log-parser.js';
import { RepeatFilter } from '../logs/repeat-filter.js';
import { DiskFolder, identityOf, isAbsence, targetOf } from './disk-folder.js';
import { inTurn, type FileHolder } from './open-files.js';

const CHUNK_BYTES = 2 ** 16;
/** How much of the start and of the end of what was read is compared with the file, to notice a rewrite. */
const WITNESS_BYTES = 4096;
/** Some file systems keep times this coarsely, so a younger file may have changed and look the same. */
const TIME_GRAIN_MS = 2000;

type Emit = (entry: HistogramLogEntry) => void;

const isSameFile = (a: Stats, b: Stats): boolean => a.ino === b.ino && a.dev === b.dev;
const isUnchanged = (a: Stats, b: Stats): boolean => isSameFile(a, b) && a.size === b.size && a.ctimeMs === b.ctimeMs;

/** Reads one log on from where it left off, through appends, rewrites and replacement by another file. */
export class LogTail implements FileHolder {
  /** A fault in the content that two looks have found. The file is read from the top when it changes. */
  failure: unknown;
  private readonly repeats: RepeatFilter;
  private file: { readonly path: string; readonly status: Stats } | undefined;
  private handle: FileHandle | undefined;
  private parser!: LogParser;
  private offset = 0;
  private first: Buffer = Buffer.alloc(0);
  private last: Buffer = Buffer.alloc(0);
  private isSettled = false;
  /** How many entries the file has had since it was read from the top, and how many it had before that. */
  private entries = 0;
  private formerEntries = 0;
  /** A fault in the content. It stands only if the next look finds the same bytes, as a writer may be replacing them. */
  private fault: unknown;

  constructor(
    private readonly emit: Emit,
    private readonly createParser: (emit: Emit) => LogParser,
    private readonly signal: AbortSignal,
    private readonly onRewritten?: () => void,
  ) {
    this.repeats = new RepeatFilter(onRewritten);
  }

  /** Whether it needs another look, even if the file does not change. */
  get isUnsure(): boolean {
    return this.fault === undefined ? this.isShortened : this.failure === undefined;
  }

  /** Whether it has only some of its old rows, as while it is being written anew, or after a shorter run that went the same. */
  private get isShortened(): boolean {
    return this.onRewritten !== undefined && this.entries > 0 && this.entries < this.formerEntries;
  }

  /** Emits what is new in the file that is at `path` now, whose status is given if there is one. */
  async poll(path: string, status: Stats | undefined): Promise<void> {
    const isAsBefore = this.file && status && isUnchanged(this.file.status, status);
    if (isAsBefore && (this.isSettled || this.failure !== undefined)) return;
    await inTurn(this, () => this.readNew(path, status));
  }

  async close(): Promise<void> {
    const { handle } = this;
    this.handle = undefined;
    await handle?.close();
  }

  private async readNew(path: string, status: Stats | undefined): Promise<void> {
    const isKnown = this.file !== undefined && status !== undefined && isSameFile(this.file.status, status);
    if (!isKnown) await this.finishFormerFile();
    if (!status || !(await this.open(path))) return;
    const opened = await this.handle!.stat();
    const isNewFile = !this.file || !isSameFile(this.file.status, opened);
    if (isKnown && isNewFile) {
      // It has been replaced since its status was taken.
      await this.close();
      return this.readNew(path, opened);
    }
    if (isNewFile || this.failure !== undefined) this.restart();
    this.file = { path, status: opened };
    const isOld = Date.now() - opened.ctimeMs > TIME_GRAIN_MS;
    while (!(await this.readOn())) this.restart();
    this.isSettled = isOld && this.fault === undefined;
    if (!this.isSettled || !this.isShortened) return;
    this.formerEntries = 0;
    this.onRewritten!();
  }

  /** Returns false if the file is gone. */
  private async open(path: string): Promise<boolean> {
    try {
      this.handle ??= await open(path);
      return true;
    } catch (error) {
      if (isAbsence(error)) return false;
      throw error;
    }
  }

  /** A file that was rotated away may have gained rows since the last look. */
  private async finishFormerFile(): Promise<void> {
    if (this.file && this.fault === undefined) {
      const renamed = this.handle ? undefined : findRenamed(this.file.path, this.file.status);
      if (renamed) await this.open(renamed);
      if (this.handle) await this.readOn();
    }
    await this.close();
  }

  private restart(): void {
    this.repeats.rewind();
    this.formerEntries = Math.max(this.formerEntries, this.entries);
    this.entries = 0;
    this.parser = this.createParser((entry) => {
      this.entries++;
      if (!this.repeats.isNew(entry)) return;
      this.formerEntries = 0;
      this.emit(entry);
    });
    this.offset = 0;
    this.first = this.last = Buffer.alloc(0);
    this.fault = this.failure = undefined;
  }

  /** Reads to the end of the file or to a fault. Returns false if what was read before is no longer there. */
  private async readOn(): Promise<boolean> {
    while (!this.signal.aborted) {
      const chunk = await this.readChunk();
      if (!chunk) return false;
      this.failure = this.fault;
      if (this.failure !== undefined) break;
      try {
        if (chunk.length > 0) this.parser.push(chunk);
        else this.parser.pause();
      } catch (error) {
        this.fault = error;
      }
      if (chunk.length === 0 || this.fault !== undefined) break;
    }
    return true;
  }

  /** The next bytes, or `undefined` if those before them are no longer what was read. */
  private async readChunk(): Promise<Buffer | undefined> {
    // One read gives the new bytes with those just before them, so that no rewrite can come between the two.
    const bytes = await this.read(this.offset - this.last.length, this.last.length + CHUNK_BYTES);
    if (!bytes.subarray(0, this.last.length).equals(this.last)) return undefined;
    if (this.offset > this.last.length && !(await this.read(0, this.first.length)).equals(this.first)) return undefined;
    const chunk = bytes.subarray(this.last.length);
    if (this.offset < WITNESS_BYTES) this.first = Buffer.from(bytes.subarray(0, WITNESS_BYTES));
    this.last = Buffer.from(bytes.subarray(-WITNESS_BYTES));
    this.offset += chunk.length;
    return chunk;
  }

  private async read(position: number, length: number): Promise<Buffer> {
    const { buffer, bytesRead } = await this.handle!.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  }
}

/** Where in its folder a file that was at `path` is now. */
function findRenamed(path: string, status: Stats): string | undefined {
  const folder = dirname(path);
  const isIt = (candidate: string): boolean => {
    const found = targetOf(candidate);
    return found !== undefined && identityOf(found) === identityOf(status);
  };
  return new DiskFolder(folder).files.map((name) => join(folder, name)).find(isIt);
}
