import { allocateLike, isRowMajor, rowMajorStride, sizeOf, takeRows, type View } from '../tensor/index.js';
import * as binary from './generated/binary.js';
import { Part, Size } from './memory-map.js';
import { workspaceFor } from './workspace.js';

/** The rows of axis 0 that each group has, in rising order. Together they are all rows. */
export type RowGroups = readonly (readonly number[])[];

const MOST_KEPT_BYTES = 4 << 20;
/** Longer rows are as quickly copied one by one. */
const WIDEST_ROW_BYTES = 4096;

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** Sorts the rows of tensors into their groups. `takeRows` for each group takes several times as long at 1024×32. */
export class RowSorter {
  private kept: View['data'] | undefined = undefined;

  /** The rows of each group, on memory that the next call writes over. */
  split(view: View, groups: RowGroups): View[] {
    const { data, shape } = view;
    const size = sizeOf(shape);
    const width = size / shape[0];
    const rowBytes = width * data.BYTES_PER_ELEMENT;
    const suitsKernel = isRowMajor(view) && rowBytes <= WIDEST_ROW_BYTES;
    const workspace = workspaceFor(size);
    const pickRows = suitsKernel ? workspace.simdFor(binary.pickRows) : undefined;
    if (pickRows === undefined) return groups.map((rows) => takeRows(view, rows));

    const { bytes, words } = workspace;
    const sorted = this.reserve(data, size);
    const source = bytesOf(data.subarray(view.offset));
    const target = bytesOf(sorted);
    const stride = rowMajorStride(shape);
    let start = 0;
    const parts = groups.map(({ length }) => {
      const offset = start;
      start += length * width;
      return { data: sorted, shape: [length, ...shape.slice(1)], stride, offset };
    });

    const taken = groups.map(() => 0);
    const tileRows = Math.floor(Math.min(Size.Tile, (8 * Size.Tile) / rowBytes));
    for (let first = 0; first < shape[0]; first += tileRows) {
      const end = Math.min(first + tileRows, shape[0]);
      bytes.set(source.subarray(first * rowBytes, end * rowBytes), 8 * Part.Stretch);
      for (let group = 0; group < groups.length; group++) {
        const rows = groups[group];
        const before = taken[group];
        let count = 0;
        for (let place = before; place < rows.length && rows[place] < end; place++) {
          words[2 * Part.Weights + count++] = rows[place] - first;
        }
        if (count === 0) continue;
        pickRows(count, rowBytes);
        const picked = bytes.subarray(8 * Part.Values, 8 * Part.Values + count * rowBytes);
        target.set(picked, parts[group].offset * data.BYTES_PER_ELEMENT + before * rowBytes);
        taken[group] += count;
      }
    }
    return parts;
  }

  /** New memory for each batch would take longer than sorting it. */
  private reserve(data: View['data'], size: number): View['data'] {
    const { kept } = this;
    if (kept?.[Symbol.toStringTag] === data[Symbol.toStringTag] && kept.length >= size) return kept;
    const made = allocateLike(data, size);
    if (made.byteLength <= MOST_KEPT_BYTES) this.kept = made;
    return made;
  }
}
