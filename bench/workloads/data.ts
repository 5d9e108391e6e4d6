import { Subject, type OperatorFunction } from 'rxjs';
import type { Repeatable } from '../harness.js';

export type Data = Float32Array | Float64Array | Uint8Array | Int16Array | Int32Array;
export type DataKind = new (length: number) => Data;

export interface Tensor {
  readonly data: Data;
  readonly shape: number[];
  readonly stride?: number[];
}

export const sizeOf = (shape: number[]): number => shape.reduce((size, length) => size * length, 1);

let state = 1;
/** Uniform in [0, 1), the same in every run. */
export const random = (): number => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;

/** Floats in [offset, offset + 1), or integers in [0, 256). */
export function randomTensor(shape: number[], Kind: DataKind = Float32Array, offset = 0): Tensor {
  const data = new Kind(sizeOf(shape));
  const range = Kind.name.startsWith('Float') ? 1 : 256;
  for (let index = 0; index < data.length; index++) data[index] = offset + range * random();
  return { data, shape };
}

/** Standard normal, by the method of Box and Muller. */
export const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

export function randomNormal(shape: number[]): Tensor {
  return { data: Float32Array.from({ length: sizeOf(shape) }, normal), shape };
}

/** Keeps four values in five. */
export function randomMask(shape: number[], Kind: DataKind = Uint8Array): Tensor {
  return { data: new Kind(sizeOf(shape)).map(() => Number(random() < 0.8)), shape };
}

/** A running subscription to an operator, which `feed` hands the same input again and again. */
export function subscribed<Input, Output>(operator: OperatorFunction<Input, Output>, input: Input) {
  const source = new Subject<Input>();
  let latest: Output;
  let failure: unknown;
  source.pipe(operator).subscribe({ next: (output) => (latest = output), error: (error) => (failure = error) });
  const feed: Repeatable = (times) => {
    for (let done = 0; done < times; done++) source.next(input);
    if (failure) throw failure;
  };
  return { feed, latest: () => latest };
}
