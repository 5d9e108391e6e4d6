import { readSync } from 'node:fs';
import { Zip } from '../../../src/formats/index.js';
import { fileShrank } from './file-error.js';
import type { SeekableFile } from './input.js';

/** A zip file that is read from disk as needed. */
export function zipOnDisk({ handle, size }: SeekableFile): Zip {
  const read = (offset: number, length: number): Uint8Array => {
    const bytes = new Uint8Array(length);
    if (readSync(handle.fd, bytes, 0, length, offset) < length) throw fileShrank();
    return bytes;
  };
  return new Zip({ size, read });
}
