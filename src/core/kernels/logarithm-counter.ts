// Counts float32 values in logarithmic bins, four at a time. Logarithms in float32 settle all but a few in a thousand.
import { copyRun, forEachRun, type View } from '../tensor/index.js';
import * as binary from './generated/binary.js';
import { Logarithms, Part, Size } from './memory-map.js';
import { workspaceFor, type Simd, type Workspace } from './workspace.js';

/** Normal float32s lie within this many octaves of 1. */
const OCTAVES = 128;
/** More than a logarithm is off by: its series, and roundings of 2⁻²⁴ of up to twice `OCTAVES`. */
const DOUBT_IN_OCTAVES = 5e-5;
/** And the roundings of the two keys more that `offset` may hold. */
const DOUBT_IN_KEYS = 1e-6;

/** What takes the counts of a stretch of values. */
export interface LogarithmSink {
  addKey(key: number, count: number): void;
  /** Of all the values that had a key. */
  addExtremes(count: number, least: number, most: number): void;
  /** One whose key is in doubt, or that is subnormal or not finite. */
  addValue(value: number): void;
}

/** To `Part.Values`. A column of float32 has a loop to itself, as one that has met other arrays is slower. */
function copyValues(view: View, start: number, count: number, narrow: Float32Array): void {
  const { data } = view;
  forEachRun(view, start, count, (from, step, length, done) => {
    if (step !== 1 && data instanceof Float32Array)
      copyColumn(data, from, step, length, narrow, 2 * Part.Values + done);
    else copyRun(data, from, step, length, narrow, 2 * Part.Values + done);
  });
}

function copyColumn(
  data: Float32Array,
  from: number,
  step: number,
  length: number,
  target: Float32Array,
  to: number,
): void {
  for (const end = to + length; to < end; to++, from += step) target[to] = data[from];
}

/** A value's key is sign(x) · ceil((ln|x| + logOffset) / width), and that of 0 is 0. It lasts for one batch. */
export class LogarithmCounter {
  private readonly integers: Int32Array;
  private readonly perOctave: number;
  /** The kernel's keys are smaller by this, so that they start near 1. */
  private readonly firstKey: number;
  private readonly offset: number;
  private readonly doubt: number;

  /** `undefined` with no WebAssembly, or for bins too fine for the workspace. */
  static create(width: number, logOffset: number): LogarithmCounter | undefined {
    if ((2 * OCTAVES * Math.LN2) / width + 4 > Logarithms.MostKeys) return undefined;
    const workspace = workspaceFor(Infinity);
    const kernel = workspace.simdFor(binary.countLogarithms);
    return kernel && new LogarithmCounter(workspace, kernel, width, logOffset);
  }

  private constructor(
    private readonly workspace: Workspace,
    private readonly kernel: Simd['countLogarithms'],
    width: number,
    logOffset: number,
  ) {
    this.perOctave = Math.LN2 / width;
    this.firstKey = Math.floor(logOffset / width - OCTAVES * this.perOctave) - 1;
    this.offset = logOffset / width - this.firstKey;
    this.doubt = DOUBT_IN_OCTAVES * this.perOctave + DOUBT_IN_KEYS;
    const keys = Math.ceil(this.offset + OCTAVES * this.perOctave) + 1;
    this.integers = new Int32Array(workspace.narrow.buffer).fill(0, Logarithms.Zero - keys, Logarithms.Zero + keys);
  }

  /** Counts the elements from `start` to `end` of a tensor that fits float32. */
  count(view: View, start: number, end: number, sink: LogarithmSink): void {
    const { narrow } = this.workspace;
    for (; start < end; start += Size.Tile) {
      const length = Math.min(Size.Tile, end - start);
      const padding = -length & 3;
      copyValues(view, start, length, narrow);
      narrow.fill(NaN, 2 * Part.Values + length, 2 * Part.Values + length + padding);
      const listed = this.kernel((length + padding) / 4, this.perOctave, this.offset, this.doubt);
      this.integers[Logarithms.Zero] -= listed;
      this.drain(length + padding - listed, sink);
      for (let at = 0; at < listed - padding; at++) sink.addValue(narrow[Logarithms.Listed + at]);
    }
  }

  private drain(count: number, sink: LogarithmSink): void {
    const { integers, firstKey, workspace } = this;
    let [least, most, lowest, highest] = [Infinity, -Infinity, Logarithms.MostKeys as number, 0];
    for (let lane = 0; lane < 4; lane++) {
      // A lane that has counted nothing has NaN for its extremes.
      if (Number.isNaN(workspace.narrow[Logarithms.Least + lane])) continue;
      least = Math.min(least, workspace.narrow[Logarithms.Least + lane]);
      most = Math.max(most, workspace.narrow[Logarithms.Most + lane]);
      lowest = Math.min(lowest, (integers[Logarithms.BelowLowest + lane] >>> 0) + 1) | 0;
      highest = Math.max(highest, integers[Logarithms.Highest + lane]) | 0;
    }
    sink.addExtremes(count, least, most);
    if (integers[Logarithms.Zero] > 0) sink.addKey(0, integers[Logarithms.Zero]);
    integers[Logarithms.Zero] = 0;
    for (let key = lowest; key <= highest; key++) {
      if (integers[Logarithms.Zero + key] > 0) sink.addKey(firstKey + key, integers[Logarithms.Zero + key]);
      if (integers[Logarithms.Zero - key] > 0) sink.addKey(-firstKey - key, integers[Logarithms.Zero - key]);
      integers[Logarithms.Zero + key] = integers[Logarithms.Zero - key] = 0;
    }
  }
}
