import type { Observable } from 'rxjs';
import type { OnnxTensor, StridedTensor, TfjsTensor } from '../../src/core/tensor/index.js';
import { readNumber } from '../../src/training/index.js';
import { phaseOf, Phases, Selection, type Select } from '../../src/core/engine/index.js';
import { mapInputs } from './map-inputs.js';

/** A number, a boolean or a tensor of rank 0. `null` and `undefined` are no value, and emit nothing. */
export type ScalarInput = number | boolean | StridedTensor | TfjsTensor | OnnxTensor | null | undefined;

/** The body of an operator that watches one number for each input; see `mapInputs`. */
export function mapNumbers<T, Output>(
  call: string,
  source: Observable<T>,
  select: Select | undefined,
  start: () => (value: number, index: number, input: T) => Output | undefined,
): Observable<Output> {
  return mapInputs(call, source, () => {
    const selection = select === undefined ? undefined : new Selection('select', select);
    const phases = new Phases(true, false);
    let step = start();

    function next(input: T, index: number): Output | undefined {
      const value = selection && input !== null && input !== undefined ? selection.from(input) : input;
      if (value === null || value === undefined) return undefined;
      const number = readNumber(value, "pick one by its name, as with select: 'loss'");
      const phase = phaseOf(input);
      if (phase !== undefined && !phases.admits(phase)) return undefined;
      if (phase !== undefined && phases.enter(phase)) step = start();
      return step(number, index, input);
    }
    return { next, check: () => selection?.check() };
  });
}
