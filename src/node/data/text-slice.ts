// Where to cut text. A cut is a guess from the bytes around it, which the reader of the slice before it proves: that one
// starts at a true row, and fails if it ends inside a quote or a record.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type { InputFile, SeekableFile } from '../../formats/files/input-file.js';
import {
  boundsOf,
  cannotCut,
  type Chunks,
  type Slice,
  type TableOptions,
  type TableText,
} from '../../formats/tables/index.js';

/** How far to look for a cut. Most rows end within the first. */
const WINDOWS = [2 ** 16, 2 ** 23];
/** In these, a byte's meaning depends on those before it. */
const UNCUT_ENCODINGS = /^(utf-16|iso-2022)/;

/** An odd run of quotes between a word and a separator opens nothing. */
const CLOSING_QUOTE = /[^\s",;|]"(?:"")*(?=[,;|\t\r\n])/;
const REST_OF_ROW = /^[^"\r\n]*(?:"[^"]*"[^"\r\n]*)*(?:\r\n?|\n)/;
const REST_OF_LINE = /^[^\r\n]*(?:\r\n?|\n)/;

/** The start of a row in text that starts anywhere, also inside a quoted cell. */
function nextRow(text: string): number | undefined {
  const quote = CLOSING_QUOTE.exec(text);
  const start = quote ? quote.index + quote[0].length : 0;
  const rest = (quote ? REST_OF_ROW : REST_OF_LINE).exec(text.slice(start));
  return rest ? start + rest[0].length : undefined;
}

const nextRecord = (text: string): number | undefined => text.indexOf('\n{') + 1 || undefined;

function findCut(file: SeekableFile, from: number, find: (text: string) => number | undefined): number {
  for (const most of WINDOWS) {
    const length = Math.min(most, file.size - from);
    const at = find(Buffer.from(file.read(from, length).buffer).toString('latin1'));
    if (at !== undefined) return from + at;
    if (from + length === file.size) return file.size;
  }
  throw cannotCut('no end of a row');
}

/** The bytes of one slice of delimited text or of JSON Lines, in a file that starts with `head`, if it has any. */
export async function textSlice(
  input: InputFile,
  head: Uint8Array,
  slice: Slice,
  options: TableOptions & { readonly isJson: boolean },
): Promise<TableText | undefined> {
  const decoder = new TextDecoder(getBOMEncoding(head) ?? options.encoding);
  const { encoding } = decoder;
  const isList = options.isJson && !decoder.decode(head).trimStart().startsWith('{');
  const file = await input.seekable();
  const between = (start: number, end: number): Chunks => ({ [Symbol.iterator]: () => chunksOf(file, start, end) });
  if (isList || UNCUT_ENCODINGS.test(encoding))
    return slice.index === 0 ? { chunks: between(0, file.size) } : undefined;

  if (file.size !== slice.fileSize) throw cannotCut('a file that is still being written');
  const find = options.isJson ? nextRecord : nextRow;
  const [from, to] = boundsOf(slice, file.size);
  const [start, end] = [slice.index === 0 ? 0 : findCut(file, from, find), findCut(file, to, find)];
  if (start > end) throw cannotCut('cuts that cross');
  return { chunks: between(start, end), cut: { slice, top: between(0, file.size), encoding } };
}

/** All of the file that has this cut, as its only slice. */
export const fromTheTop = (cut: NonNullable<TableText['cut']>): TableText => ({
  chunks: cut.top,
  cut: { ...cut, slice: { index: 0, count: 1 } },
});

const CHUNK_BYTES = 2 ** 16;

function* chunksOf(file: SeekableFile, start: number, end: number): Generator<Uint8Array, void> {
  for (let at = start; at < end; at += CHUNK_BYTES) yield file.read(at, Math.min(CHUNK_BYTES, end - at));
}
