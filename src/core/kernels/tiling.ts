import { permute, scatter, type View } from '../tensor/index.js';
import { copyIn } from './copy-in.js';
import * as binary from './generated/binary.js';
import { Flag, Part, Size } from './memory-map.js';
import { slotOf, workspaceFor, type ColumnKernel, type Kernel, type Workspace } from './workspace.js';

/** A box in a tensor seen as `[rows, features, depth]`: where it starts on each axis, and its lengths. */
export interface Box {
  readonly row: number;
  readonly rows: number;
  readonly feature: number;
  readonly features: number;
  readonly level: number;
  readonly depth: number;
}

// Plain sums lose only a few bits while they are this short: the values in a kernel's registers, and the calls that
// add to a slot within one block.
export const LONGEST_COLUMN = 128;
const MOST_CALLS = 64;
const FIRST_CACHE_VALUES = 8192;

/**
 * Cuts a tensor of any shape into pieces that suit the kernels. The sample axes that lie inside the features in memory
 * are its depth (H·W of NCHW), and the others its rows. A block is a box whose features all have slots at once, and a
 * tile is a part of a block that fits the workspace.
 */
export class Tiling {
  readonly workspace: Workspace;
  /** The neighbouring columns that belong to one feature. */
  readonly lanes: number;
  /** How many narrow rows are laid side by side, so that they fill whole groups of columns: 14× at 65536×3. */
  readonly fold: number;
  /** The axes in the order rows, features, depth. */
  private readonly axes: number[] = [];
  private readonly rows: number = 1;
  private readonly features: number = 1;
  private readonly depth: number = 1;
  /** Whether each feature's stretch of depth is a group of 4 columns. Otherwise every level of it is a column. */
  private readonly isDeep: boolean;

  /** `lead` is the tensor whose order in memory is followed. It must not be empty. */
  constructor(lead: View, featureAxes: readonly number[]) {
    const { shape, stride } = lead;
    const pitch = (axis: number): number => Math.abs(stride[axis]) || Infinity;
    let featurePitch = Infinity;
    for (const axis of featureAxes) {
      this.features *= shape[axis];
      if (shape[axis] > 1) featurePitch = Math.min(featurePitch, pitch(axis));
    }

    const { axes } = this;
    let rowAxes = 0;
    for (let axis = 0; axis < shape.length; axis++) {
      if (featureAxes.includes(axis)) continue;
      let place = axes.length;
      for (; place > 0 && pitch(axes[place - 1]) < pitch(axis); place--) axes[place] = axes[place - 1];
      axes[place] = axis;
      if (this.features > 1 && pitch(axis) < featurePitch) {
        this.depth *= shape[axis];
      } else {
        this.rows *= shape[axis];
        rowAxes += 1;
      }
    }
    if (rowAxes < axes.length) axes.splice(rowAxes, 0, ...featureAxes);
    else for (const axis of featureAxes) axes.push(axis);

    const { rows, features, depth } = this;
    this.workspace = workspaceFor(rows * features * depth);
    this.isDeep = depth > Math.min(LONGEST_COLUMN, 8 + 2 * rows);
    this.lanes = this.isDeep ? 4 : depth;
    const width = features * this.lanes;
    this.fold = width % 4 === 0 || width > 100 || rows < 32 ? 1 : width % 2 === 0 ? 2 : 4;
  }

  /** A tensor of the lead's shape, with its axes as `load` and `store` need them. */
  arrange(view: View): View {
    return this.axes.every((axis, place) => axis === place) ? view : permute(view, this.axes);
  }

  forEachBlock(visit: (block: Box) => void): void {
    const features = Math.min(this.features, Math.floor(Size.Slots / this.lanes));
    const depth = Math.min(this.depth, Size.Tile);
    const rows = this.isDeep
      ? Math.ceil((MOST_CALLS * 4 * LONGEST_COLUMN) / Math.max(depth, 4 * LONGEST_COLUMN))
      : MOST_CALLS * Math.min(this.fold * LONGEST_COLUMN, this.rowsInTile(features * depth));
    const whole = { row: 0, rows: this.rows, feature: 0, features: this.features, level: 0, depth: this.depth };
    cut(whole, rows, features, depth, visit);
  }

  forEachTile(block: Box, visit: (tile: Box) => void): void {
    const { features, depth } = block;
    cut(block, this.rowsInTile(features * depth), Math.floor(Size.Tile / depth), depth, visit);
  }

  private rowsInTile(width: number): number {
    return Math.floor(Size.Tile / width / this.fold) * this.fold || 1;
  }

  /** Copies a tile of an arranged tensor to a part of the workspace, which starts at float64 number `part`. */
  load(view: View, tile: Box, part: number, flags = 0): void {
    const { narrow, wide, simdFor } = this.workspace;
    const spread = simdFor(binary.spread);
    const [target, to] = flags & Flag.Narrow ? [narrow, 2 * part] : [wide, part];
    this.forEachRange(tile, (start, count, done) => copyIn(view, start, count, target, to + done, spread));
  }

  /** Copies the values in the workspace to a tile of an arranged tensor. */
  store(view: View, tile: Box, flags: number): void {
    const { narrow, wide } = this.workspace;
    const source = flags & Flag.Narrow ? narrow.subarray(2 * Part.Values) : wide.subarray(Part.Values);
    this.forEachRange(tile, (start, count, done) => scatter(source.subarray(done), view, start, count));
  }

  /** Visits a tile as ranges of the arranged tensor's elements in row-major order. `done` elements came before. */
  private forEachRange(tile: Box, visit: (start: number, count: number, done: number) => void): void {
    const rowLength = this.features * this.depth;
    const start = tile.row * rowLength + tile.feature * this.depth + tile.level;
    const width = tile.features * tile.depth;
    if (width === rowLength) return visit(start, tile.rows * width, 0);
    const count = tile.depth === this.depth ? width : tile.depth;
    for (let row = 0; row < tile.rows; row++) {
      for (let done = 0; done < width; done += count) {
        visit(start + row * rowLength + (done / count) * this.depth, count, row * width + done);
      }
    }
  }

  /** Runs a kernel over a loaded tile. `scalar` takes what fills no group of 4, and all if there is no `kernel`. */
  run(block: Box, tile: Box, kernel: Kernel | undefined, scalar: ColumnKernel, flags: number): void {
    const { workspace, fold } = this;
    const { rows, features, depth } = tile;
    const firstGroup = tile.feature - block.feature;

    function sweep(
      start: number,
      groups: number,
      groupPitch: number,
      lanes: number,
      rows: number,
      pitch: number,
    ): void {
      // Rows that are a large power of two apart compete for the same few lines of the first cache: 7× at 512×512.
      const longest = Math.min(LONGEST_COLUMN, Math.max(8, FIRST_CACHE_VALUES / (pitch & -pitch)));
      for (; rows > 0; rows -= longest, start += longest * pitch) {
        const length = Math.min(rows, longest);
        let lane = 0;
        if (kernel && lanes >= 4) {
          kernel(start, groups * (lanes >> 2), groupPitch, length, pitch, firstGroup);
          lane = lanes & ~3;
        }
        for (; lane < lanes; lane++) {
          for (let group = 0; group < groups; group++) {
            const slot = slotOf(4 * (firstGroup + group) + lane);
            scalar(workspace, start + group * groupPitch + lane, length, pitch, slot, flags);
          }
        }
      }
    }

    const width = features * depth;
    if (this.isDeep) {
      for (let start = 0; start < rows * width; start += width) {
        sweep(start, features, depth, 4, depth >> 2, 4);
        sweep(start + (depth & ~3), features, depth, 1, depth & 3, 1);
      }
    } else {
      const spare = rows % fold;
      sweep(0, 1, 4, fold * width, (rows - spare) / fold, fold * width);
      sweep((rows - spare) * width, 1, 4, width, spare, width);
    }
  }
}

/** Visits a box in pieces of at most these lengths. */
function cut(box: Box, rows: number, features: number, depth: number, visit: (piece: Box) => void): void {
  for (let feature = 0; feature < box.features; feature += features) {
    for (let row = 0; row < box.rows; row += rows) {
      for (let level = 0; level < box.depth; level += depth) {
        visit({
          row: box.row + row,
          rows: Math.min(rows, box.rows - row),
          feature: box.feature + feature,
          features: Math.min(features, box.features - feature),
          level: box.level + level,
          depth: Math.min(depth, box.depth - level),
        });
      }
    }
  }
}
