// What Java's DataInputStream reads and DataOutputStream writes: big-endian numbers, and text after a 16-bit length.
import { formatError } from '../../core/checks/index.js';
import { dataViewOf, fromLatin1 } from './bytes.js';

/** Each method takes the name of what it reads, for the message where the file ends too soon. */
export class JavaReader {
  private offset = 0;

  constructor(private readonly source: Uint8Array) {}

  bytes(length: number, what: string): Uint8Array {
    const left = this.source.length - this.offset;
    if (length < 0 || length > left) {
      const expected = `${length} bytes of ${what} at byte ${this.offset}`;
      throw formatError(`expected ${expected}, got ${left}; the file is cut off or damaged`);
    }
    return this.source.subarray(this.offset, (this.offset += length));
  }

  int(what: string): number {
    return dataViewOf(this.bytes(4, what)).getInt32(0);
  }

  long(what: string): number {
    return Number(dataViewOf(this.bytes(8, what)).getBigInt64(0));
  }

  double(what: string): number {
    return dataViewOf(this.bytes(8, what)).getFloat64(0);
  }

  text(what: string): string {
    return new TextDecoder().decode(this.bytes(dataViewOf(this.bytes(2, what)).getUint16(0), what));
  }

  /** Throws if anything is left. */
  end(): void {
    const { length } = this.source;
    if (this.offset < length) throw formatError(`expected the file to end at byte ${this.offset}, got ${length} bytes`);
  }
}

/** The signature of an ASCII text of under 256 characters. */
export const javaSignature = (text: string): string => `\0${String.fromCharCode(text.length)}${text}`;

export const javaText = (text: string): Uint8Array => fromLatin1(javaSignature(text));
