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

const CALL = 'diagnose';

const diagnoseRules = (): Rules<DiagnoseOptions> => ({
  ignore: {
    expected: `a list of problems among ${PROBLEMS.join(', ')}`,
    hasType: Array.isArray,
    inRange: (problems: Problem[]) => problems.every((problem) => PROBLEMS.includes(problem)),
  },
});

/**
 * Says why a training run is failing. It takes log entries, and emits a finding once for each problem and place, as
 * soon as the evidence is clear; what is clear only from the whole run comes at its end. A healthy run emits nothing.
 *
 * Curves are those of the metrics named as a loss or an error, such as `loss`, `val_loss` or `eval/nll`. The problems
 * inside a model need entries with `layers`, from `watchLayers` or `summarizeLayers`. A cause comes before its effects,
 * or in their place. Memory does not follow the number of steps.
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
export function diagnose(options?: DiagnoseOptions): OperatorFunction<LogEntry, Finding> {
  within(CALL, () => checkOptions(options, diagnoseRules()));
  return (source) =>
    defer(() => {
      const diagnosis = new Diagnosis(options?.ignore);
      function add(entry: LogEntry): Finding[] | undefined {
        if (entry === null || entry === undefined) return undefined;
        checkEntry(entry);
        const findings = diagnosis.add(entry);
        return findings.length > 0 ? findings : undefined;
      }
      return mapInputs(CALL, source, () => add).pipe(mergeAll(), concatWith(defer(() => diagnosis.end())));
    });
}

function checkEntry(entry: LogEntry): void {
  if (!isObject(entry) || !isObject(entry.metrics)) {
    throw typeError(`expected a log entry, got ${describe(entry)}; map it to {step, metrics: {loss}}`);
  }
  checkValue('step', entry.step, aFiniteNumber);
  for (const name in entry.metrics) {
    const value: unknown = entry.metrics[name];
    if (typeof value === 'number' || value === null || value === undefined) continue;
    throw typeError(`${keyPlace(name)}: expected a number, got ${describe(value)}; read tensors with readTensors()`);
  }
  if (entry.layers !== undefined) checkLayers(entry.layers);
}
