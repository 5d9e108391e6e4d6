import { readSync } from 'node:fs';
import { Zip } from '../index.js';
import { fileShrank } from './file-error.js';
import type { SeekableFile } from './input-file.js';

/** Reads any range of a file. */
export function readerOf({ handle }: SeekableFile): (offset: number, length: number) => Uint8Array<ArrayBuffer> {
  return (offset, length) => {
    const bytes = new Uint8Array(length);
    if (readSync(handle.fd, bytes, 0, length, offset) < length) throw fileShrank();
    return bytes;
  };
}

/** A zip file that is read from disk as needed. */
export const zipOnDisk = (file: SeekableFile): Zip => new Zip({ size: file.size, read: readerOf(file) });
