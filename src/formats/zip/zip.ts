import crc32 from 'crc-32';
import { Inflate, zipSync } from 'fflate';
import { describe, formatError, rangeError } from '../../core/checks/index.js';
import { concatBytes } from '../binary/bytes.js';
import { damagedZip, dataOffset, readZipDirectory, type ByteRanges, type ZipEntry } from './zip-directory.js';

const STORED = 0;
const DEFLATED = 8;
/** Deflate cannot do better: its longest match, 258 bytes, takes two bits. */
const HIGHEST_RATIO = 1032;
/** Small, because a piece is inflated whole before its size can be checked. */
const DEFLATED_PIECE = 1 << 14;
const STORED_PIECE = 1 << 20;
/** Well above the 64 KiB that an uncompressed block holds back. */
const LONGEST_SILENCE = 1 << 18;
/** The most that is unpacked into memory from one archive. */
const MOST_UNPACKED = 1 << 30;

/** Reads the entries of a zip file, checking each against its stated size and checksum. */
export class Zip {
  readonly entries: ReadonlyMap<string, ZipEntry>;
  private unpacked = 0;

  constructor(private readonly source: ByteRanges) {
    this.entries = readZipDirectory(source);
  }

  static of(bytes: Uint8Array): Zip {
    return new Zip({ size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) });
  }

  /** At least the first `length` bytes of an entry, if it has that many: enough to refuse it without unpacking it. */
  head(entry: ZipEntry, length: number): Uint8Array {
    const chunks: Uint8Array[] = [];
    let missing = length;
    for (const chunk of this.chunks(entry)) {
      chunks.push(chunk.subarray(0, missing));
      missing -= chunk.length;
      if (missing <= 0) break;
    }
    return concatBytes(chunks);
  }

  read(entry: ZipEntry): Uint8Array {
    this.unpacked += entry.size;
    if (this.unpacked > MOST_UNPACKED) {
      const hint = 'readBatches streams an array of any size';
      throw formatError(`expected at most 1 GiB to unpack from a zip file, got ${this.unpacked} bytes; ${hint}`);
    }
    checkEntry(entry);
    const bytes = new Uint8Array(entry.size);
    let filled = 0;
    for (const chunk of this.chunks(entry)) {
      bytes.set(chunk, filled);
      filled += chunk.length;
    }
    return bytes;
  }

  /** An entry of any size, piece by piece. The last piece comes only if the checksum is right. */
  *chunks(entry: ZipEntry): Generator<Uint8Array, void> {
    checkEntry(entry);
    let size = 0;
    let checksum = 0;
    for (const chunk of entry.method === STORED ? this.pieces(entry, STORED_PIECE) : this.inflated(entry)) {
      size += chunk.length;
      if (size > entry.size) throw damagedZip(`an entry that expands past its stated ${entry.size} bytes`);
      checksum = crc32.buf(chunk, checksum);
      if (size === entry.size && checksum !== entry.checksum) throw damagedZip('an entry with a wrong checksum');
      yield chunk;
    }
    if (size < entry.size) throw damagedZip(`${size} bytes of an entry of ${entry.size}`);
  }

  private *pieces(entry: ZipEntry, length: number): Generator<Uint8Array, void> {
    const offset = dataOffset(this.source, entry);
    for (let done = 0; done < entry.packedSize; done += length) {
      yield this.source.read(offset + done, Math.min(length, entry.packedSize - done));
    }
  }

  private *inflated(entry: ZipEntry): Generator<Uint8Array, void> {
    const ready: Uint8Array[] = [];
    const inflater = new Inflate((chunk) => chunk.length > 0 && ready.push(chunk));
    let left = entry.packedSize;
    let silence = 0;
    for (const piece of this.pieces(entry, DEFLATED_PIECE)) {
      left -= piece.length;
      try {
        inflater.push(piece, left === 0);
      } catch (cause) {
        throw damagedZip('an entry that does not inflate', { cause });
      }
      // fflate keeps input that gives no output, and copies all of it again at each push.
      silence = ready.length > 0 ? 0 : silence + piece.length;
      if (silence > LONGEST_SILENCE) throw damagedZip('an entry that does not inflate');
      yield* ready.splice(0);
    }
  }
}

function checkEntry({ name, isEncrypted, method, size, packedSize }: ZipEntry): void {
  if (isEncrypted) throw formatError(`expected a zip file with no password, got the encrypted entry ${describe(name)}`);
  if (method !== STORED && method !== DEFLATED) {
    throw formatError(`expected a stored or deflated zip entry, got compression method ${method}; zip it again`);
  }
  if (size > packedSize * (method === STORED ? 1 : HIGHEST_RATIO)) {
    throw damagedZip(`an entry of ${packedSize} bytes that claims to hold ${size}`);
  }
}

/** Stores the entries uncompressed, as `numpy.savez` does, and with a fixed date, so equal content gives equal bytes. */
export function writeZip(entries: Readonly<Record<string, Uint8Array>>): Uint8Array<ArrayBuffer> {
  const size = Object.values(entries).reduce((sum, bytes) => sum + bytes.length, 0);
  if (size > MOST_UNPACKED) throw rangeError(`expected at most 1 GiB for an .npz file, got ${size} bytes`);
  return zipSync(entries, { level: 0, mtime: new Date(2000, 0, 1) }) as Uint8Array<ArrayBuffer>;
}
