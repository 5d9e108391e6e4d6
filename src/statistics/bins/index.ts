export { BinCounter } from './bin-counter.js';
export { DenseCounter } from './dense-counter.js';
export * from './extremes.js';
export { farEndOf, highWordOf, keyOf, relativeWidthOf } from './keys.js';
export { scratch } from './scratch.js';
export { settleBins, withNoTail, type SharedBins } from './shared-bins.js';
export { limitBins, NO_BINS, sumOfBins, type SortedBins } from './sorted-bins.js';
export { packBins, unpackBins } from './stored.js';
