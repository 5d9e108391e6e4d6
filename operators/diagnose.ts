import { concatWith, defer, mergeAll, type OperatorFunction } from 'rxjs';
import {
  aFiniteNumber,
  checkOptions,
  checkValue,
  describe,
  isObject,
  keyPlace,
  typeError,
  within,
  type Rules,
} from '../src/core/checks/index.js';
import { isRecord } from '../src/core/tensor/index.js';
import { Diagnosis } from '../src/runs/findings/diagnosis.js';
import type { LogEntry } from '../src/runs/log-entry.js';
import { PROBLEMS, type Finding, type Problem } from '../src/training/finding.js';
import { checkLayers } from '../src/training/layers/index.js';
import { mapInputs } from './plumbing/map-inputs.js';

/** The options of {@link diagnose}. */
export interface DiagnoseOptions {
  /** Problems that you know of and accept. They are not emitted, and no longer hide their effects. */
  readonly ignore?: readonly Problem[];
}

/** A row such as `{step, loss}`. One with no `step` stands at its index. */
type FlatEntry = object & Partial<Pick<LogEntry, 'step' | 'layers'>>;

const CALL = 'diagnose';

const diagnoseRules = (): Rules<DiagnoseOptions> => ({
  ignore: {
    expected: `a list of problems among ${PROBLEMS.join(', ')}`,
    hasType: Array.isArray,
    inRange: (problems: Problem[]) => problems.every((problem) => PROBLEMS.includes(problem)),
  },
});

/**
 * Says why a training run is failing. It takes log entries, or records such as `{step, loss}`, and emits a finding once
 * for each problem and place, as soon as the evidence is clear; what is clear only from the whole run comes at its end.
 * A healthy run emits nothing.
 *
 * Curves are those of the metrics named as a loss or an error, such as `loss`, `val_loss` or `eval/nll`. The problems
 * inside a model need entries with `layers`, from `watchLayers` or `summarizeLayers`. A cause comes before its effects,
 * or in their place. Memory does not follow the number of steps.
 *
 * @throws `TypeError` at the end of a stream that had neither such a metric nor `layers`, as nothing was judged.
 *
 * @example
 * ```ts
 * import { from } from 'rxjs';
 * import { diagnose } from 'rxjs-metrics';
 *
 * from([2.3, 1.9, NaN, NaN].map((loss, step) => ({ step, metrics: { loss } })))
 *   .pipe(diagnose())
 *   .subscribe(({ problem, step }) => console.log(problem, step)); // → diverged 2
 * ```
 */
export function diagnose(options?: DiagnoseOptions): OperatorFunction<LogEntry | FlatEntry, Finding> {
  within(CALL, () => checkOptions(options, diagnoseRules()));
  return (source) =>
    defer(() => {
      const diagnosis = new Diagnosis(options?.ignore);
      function next(input: LogEntry | FlatEntry, index: number): Finding[] | undefined {
        if (input === null || input === undefined) return undefined;
        const findings = diagnosis.add(readEntry(input, index));
        return findings.length > 0 ? findings : undefined;
      }
      const findings$ = mapInputs(CALL, source, () => ({ next, check: () => diagnosis.checkJudgedAny() }));
      return findings$.pipe(mergeAll(), concatWith(defer(() => diagnosis.end())));
    });
}

function readEntry(input: unknown, index: number): LogEntry {
  if (!isRecord(input)) {
    throw typeError(`expected a log entry or a record, got ${describe(input)}; name the value, as in {loss}`);
  }
  const { step = index, phase, layers, ...metrics } = input;
  const entry = (isObject(input.metrics) ? input : { step, phase, layers, metrics }) as unknown as LogEntry;
  checkValue('step', entry.step, aFiniteNumber);
  for (const name in entry.metrics) {
    const value: unknown = entry.metrics[name];
    if (typeof value === 'number' || value === null || value === undefined) continue;
    throw typeError(`${keyPlace(name)}: expected a number, got ${describe(value)}; read tensors with readTensors()`);
  }
  if (entry.layers !== undefined) checkLayers(entry.layers);
  return entry;
}
