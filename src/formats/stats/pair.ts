// A mean and a standard deviation in a file each, as ND4J's DistributionStats saves them and many Python projects do.
import { expectKind } from '../../core/engine/index.js';
import type { Moments } from '../../statistics/index.js';
import type { View } from '../../core/tensor/index.js';
import { readTensorFile } from '../arrays/decode-tensor.js';
import { isNd4j, writeNd4j } from '../arrays/nd4j.js';
import { writeNpy } from '../arrays/npy.js';
import { fromNd4jArrays, fromNumpyArrays, inInputUnits, toNd4jRow } from './bare-arrays.js';

/** The two files of a mean and a standard deviation. Nothing inside them tells which is which. */
export interface MeanAndStd<File> {
  readonly mean: File;
  readonly std: File;
}

export interface PairPart {
  readonly view: View;
  readonly isNd4j: boolean;
}

export const readPairPart = (bytes: Uint8Array): PairPart => ({ view: readTensorFile(bytes), isNd4j: isNd4j(bytes) });

export function joinPair(mean: PairPart, std: PairPart): Moments {
  return (mean.isNd4j ? fromNd4jArrays : fromNumpyArrays)({ mean: mean.view, std: std.view });
}

export function writePairPart(stats: unknown, name: 'mean' | 'std', format: 'nd4j' | 'npy'): Uint8Array {
  const moments = expectKind<Moments>(stats, 'moments');
  return format === 'npy' ? writeNpy(inInputUnits(moments, name)) : writeNd4j(toNd4jRow(moments, name));
}
