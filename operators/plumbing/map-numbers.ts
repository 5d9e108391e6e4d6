import type { Observable } from 'rxjs';
import type { OnnxTensor, StridedTensor, TfjsTensor } from '../../src/core/tensor/index.js';
import { readNumber } from '../../src/training/index.js';
import { mapInputs } from './map-inputs.js';

/** A number, a boolean or a tensor of rank 0. `null` and `undefined` are no value, and emit nothing. */
export type ScalarInput = number | boolean | StridedTensor | TfjsTensor | OnnxTensor | null | undefined;

/** The body of an operator that watches one number for each input; see `mapInputs`. */
export function mapNumbers<Input, Output>(
  call: string,
  source: Observable<Input>,
  select: ((input: Input) => unknown) | undefined,
  start: () => (value: number, index: number) => Output | undefined,
): Observable<Output> {
  return mapInputs(call, source, () => {
    const step = start();
    return (input, index) => {
      const value = select && input !== null && input !== undefined ? select(input) : input;
      if (value === null || value === undefined) return undefined;
      return step(readNumber(value, 'pick one with select, as entry => entry.metrics.loss'), index);
    };
  });
}
