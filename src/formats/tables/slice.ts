import { formatError } from '../../core/checks/index.js';

/**
 * One of `count` stretches of a file, which are read apart. Each format finds its own places to cut, so a slice may be
 * empty; the first has all of a file that cannot be cut. An error in a slice need not hold for the file, nor name the
 * right line: it only says that the file has to be read whole.
 */
export interface Slice {
  readonly index: number;
  readonly count: number;
  /** The bytes that the file had when it was divided. Slices that saw different sizes would not meet. */
  readonly fileSize?: number;
  /** What its reader concluded from its own rows, such as the decimal mark. The slices of a file must agree on it. */
  conclusion?: string;
}

/** From where to where a slice runs, among `length` things. */
export const boundsOf = ({ index, count }: Slice, length: number): [start: number, end: number] => [
  Math.floor((length * index) / count),
  Math.floor((length * (index + 1)) / count),
];

export const cannotCut = (obstacle: string): Error => formatError(`expected parts that read alike, got ${obstacle}`);
