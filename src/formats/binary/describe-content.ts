import { formatError } from '../../core/checks/index.js';
import { hasSignature } from './bytes.js';

const UTF_32 = 'UTF-32 text; save it as UTF-8';
const PICKLE = 'a Python pickle, which only Python can read; save its arrays with numpy.savez';

/** Files that people bring in place of the one that is expected, by their first bytes. */
const SIGNATURES: readonly (readonly [string, string])[] = [
  ['version https://git-lfs', 'a Git LFS pointer; fetch the file with git lfs pull'],
  ['PK\x03\x04', 'a zip file; save a workbook as CSV, unpack an archive, or read statistics with summary or loadStats'],
  ['\x93NUMPY', 'a NumPy array; read it with readBatches, decodeTensor or the command fit'],
  ['\xff\xfe\0\0', UTF_32],
  ['\0\0\xfe\xff', UTF_32],
  ['\x1f\x8b', 'gzip data; decompress it first'],
  ['\x28\xb5\x2f\xfd', 'Zstandard data; decompress it first'],
  ['\xfd7zXZ', 'xz data; decompress it first'],
  ['\x80\x02', PICKLE],
  ['\x80\x03', PICKLE],
  ['\x80\x04', PICKLE],
  ['\x80\x05', PICKLE],
  ['SQLite format 3\0', "an SQLite database; if it is MLflow's store, give its path to compare or readLog"],
  ['\x89HDF', 'an HDF5 file; save its arrays with numpy.savez'],
  ['PAR1\x15', 'a Parquet file; use the commands profile, drift and fit, or readBatches, or export it as CSV'],
  ['\xd0\xcf\x11\xe0', 'an Office document; export it as CSV'],
  ['\xac\xed\x00\x05', 'a serialized Java object; load it in DL4J and save it again with NormalizerSerializer'],
  ['<!DOCTYPE html', 'a web page; check the address that it came from'],
  ['<!doctype html', 'a web page; check the address that it came from'],
];

/** What a file is and what to do about it, if it is of a well-known kind. Test for the kinds that you read first. */
export function foreignContent(head: Uint8Array): string | undefined {
  return SIGNATURES.find(([signature]) => hasSignature(head, signature))?.[1];
}

/** Throws if a file that starts so is of a well-known other kind, or binary. */
export function checkIsText(head: Uint8Array, isUtf16: boolean): void {
  const foreign = foreignContent(head);
  if (foreign) throw formatError(`expected text, got ${foreign}`);
  if (isUtf16) return;
  // Text may hold the NULs of a crash, the backspaces of a progress bar, and a stray control character in ten.
  const start = String.fromCharCode(...head.subarray(0, 256));
  const codes = Array.from(start.replace(/\0+/, '').replace(/\0+/g, '\0'), (character) => character.charCodeAt(0));
  const controls = codes.filter((code) => code < 8 || (code > 13 && code < 26));
  if (controls.length <= codes.length / 10) return;
  throw formatError(
    'expected text, got binary data; for UTF-16 with no byte order mark, set the option encoding (--encoding) to utf-16le',
  );
}

/** An account of a file that cannot be read, for the "got …" of a message. */
export function describeContent(head: Uint8Array): string {
  if (head.length === 0) return 'an empty file';
  const start = Array.from(head.subarray(0, 16));
  const isText = start.every((byte) => (byte >= 0x20 && byte < 0x7f) || byte === 9 || byte === 10 || byte === 13);
  const shown = isText
    ? JSON.stringify(String.fromCharCode(...start))
    : `with the bytes ${start.map((byte) => byte.toString(16).padStart(2, '0')).join(' ')}`;
  return foreignContent(head) ?? `a file that starts ${shown}`;
}
