import { Turns } from '../../../operators/plumbing/event-loop.js';
import { describe, formatError } from '../../core/checks/index.js';
import { checkNoKey, chooseNpzEntry } from '../../formats/arrays/npz.js';
import { decodeElements, ELEMENT_BYTES } from '../../formats/binary/elements.js';
import { foreignContent } from '../../formats/binary/describe-content.js';
import { isNd4j } from '../../formats/arrays/nd4j.js';
import {
  isNpy,
  NPY_HEADER_LIMIT,
  readNpyHeader,
  storedStride,
  wrongNpySize,
  type NpyHeader,
} from '../../formats/arrays/npy-header.js';
import { isSafetensors, locateSafetensor } from '../../formats/arrays/safetensors.js';
import { isZip } from '../../formats/zip/zip-directory.js';
import { runLength, runStarts, tilesOf } from '../../formats/arrays/tiles.js';
import { shapeText, sizeOf, type View } from '../../core/tensor/index.js';
import { boundsOf, type Slice } from '../../formats/tables/index.js';
import { InputFile } from '../../formats/files/input-file.js';
import { Zip } from '../../formats/zip/zip.js';
import { isParquet } from './parquet-file.js';

/** In bytes. */
export const LARGEST_BATCH = 1 << 30;

const KEY_OPTION = 'the option key (--key)';

/** An .npy file, or one array of an .npz or safetensors file, read a tile at a time. */
export class ArrayFile {
  /** How much of the array has been read, from 0 to 1. */
  share = 0;

  private constructor(
    private readonly input: InputFile,
    readonly header: NpyHeader,
  ) {}

  /** Gives `undefined`, and takes nothing from `input`, unless it is such a file. */
  static async open(input: InputFile, key: string | undefined): Promise<ArrayFile | undefined> {
    const head = await input.peek(64);
    if (isZip(head)) {
      const zip = new Zip(await input.seekable());
      const [, entry] = chooseNpzEntry(zip, key, KEY_OPTION);
      const unpacked = InputFile.of(withTurns(zip.chunks(entry)));
      return new ArrayFile(unpacked, await readHeader(unpacked, entry.size));
    }
    if (isSafetensors(head)) {
      const file = await input.seekable();
      return new ArrayFile(input, locateSafetensor(file, key, KEY_OPTION));
    }
    checkNoKey(key);
    if (isParquet(head)) return undefined;
    if (isNpy(head)) return new ArrayFile(input, await readHeader(input, input.size));
    const foreign = isNd4j(head) ? 'an ND4J array; read it with decodeTensor' : foreignContent(head);
    if (foreign) throw formatError(`expected CSV, Parquet, .npy, .npz or safetensors data, got ${foreign}`);
    return undefined;
  }

  /** The array as tiles of this shape, laid out as in the file. Each may overwrite the one before. Call it once. */
  async *tiles(shape: readonly number[], slice: Slice = { index: 0, count: 1 }): AsyncGenerator<View, void> {
    const { header } = this;
    const tileCount = sizeOf(header.shape.map((length, axis) => Math.ceil(length / shape[axis])));
    // An array in an .npz file is unpacked from its start, so it is not cut.
    const [first, end] =
      this.input.size === undefined ? [0, slice.index === 0 ? Infinity : 0] : boundsOf(slice, tileCount);
    if (first === end) return;
    const width = ELEMENT_BYTES[header.type];
    if (sizeOf(shape) * width > LARGEST_BATCH) throw batchTooLarge(shape);
    const isInOrder = runLength(header, shape) === sizeOf(shape);
    const file = isInOrder && this.input.size === undefined ? undefined : await this.input.seekable();
    if (file && file.size !== header.fileSize) throw wrongNpySize(header, file.size);
    if (!file) await this.input.fill(new Uint8Array(header.dataOffset));

    const buffer = new Uint8Array(sizeOf(shape) * width);
    const turns = new Turns();
    let place = -1;
    for (const tile of tilesOf(header, shape)) {
      if (++place < first || place >= end) continue;
      const bytes = buffer.subarray(0, sizeOf(tile.shape) * width);
      if (file) {
        const length = runLength(header, tile.shape) * width;
        let filled = 0;
        for (const start of runStarts(header, tile)) {
          file.read(header.dataOffset + start * width, length, bytes.subarray(filled, (filled += length)));
          if (turns.isDue) await turns.give();
        }
      } else if ((await this.input.fill(bytes)) < bytes.length) {
        throw wrongNpySize(header, this.input.position);
      }
      this.share += sizeOf(tile.shape) / sizeOf(header.shape);
      const stride = storedStride(tile.shape, header.fortranOrder);
      yield { data: decodeElements(bytes, header), shape: tile.shape, stride, offset: 0 };
    }
    if (!file && (await this.input.peek(1)).length > 0) throw wrongNpySize(header, undefined);
  }
}

/** Reads the header without taking it, and holds it against the file's `size` before anything is allocated. */
async function readHeader(input: InputFile, size: number | undefined): Promise<NpyHeader> {
  const header = readNpyHeader(await input.peek(NPY_HEADER_LIMIT));
  if (size !== undefined && size !== header.fileSize) throw wrongNpySize(header, size);
  return header;
}

export const batchTooLarge = (shape: readonly number[]): Error =>
  formatError(`expected at most 1 GiB in a batch, got shape ${shapeText(shape)}; lower batchSize`);

/** Lets timers and sockets run between chunks that are made synchronously. */
async function* withTurns(chunks: Iterable<Uint8Array>): AsyncGenerator<Uint8Array, void> {
  const turns = new Turns();
  for (const chunk of chunks) {
    yield chunk;
    if (turns.isDue) await turns.give();
  }
}

/** The places of columns in a matrix, where they are named `'0'`, `'1'` and so on, as in a table with no header. */
export function findArrayColumns(names: readonly string[], shape: readonly number[]): number[] {
  if (shape.length !== 2)
    throw formatError(`expected an array of 2 axes to take columns from, got ${shapeText(shape)}`);
  return names.map((name) => {
    if (/^\d+$/.test(name) && Number(name) < shape[1]) return Number(name);
    throw formatError(`expected the columns of an array by number, "0" to "${shape[1] - 1}", got ${describe(name)}`);
  });
}
