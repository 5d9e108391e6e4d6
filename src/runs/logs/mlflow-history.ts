import { setField } from '../../core/checks/index.js';
import type { LogEntry } from '../log-entry.js';

/**
 * Puts the values that MLflow has of one metric in the order that it shows them in. It takes them at any step, and
 * gives step 0 to those that are logged without one.
 */
export class MlflowHistory {
  private steps: number[] = [];
  private values: number[] = [];
  private times: number[] = [];
  private givenCount = 0;
  private lastStep = -Infinity;
  private hasSteps = false;

  constructor(private readonly name: string) {}

  /** In the order of logging. */
  add(step: number, value: number, time: number): void {
    this.steps.push(step);
    this.values.push(value);
    this.times.push(time);
  }

  /** Gives the values since the last call. `onRewritten` is told first, if they change the place of those before. */
  flush(emit: (entry: LogEntry) => void, onRewritten?: () => void): void {
    const { steps, values, times } = this;
    const wasCounted = !this.hasSteps && this.givenCount > 1;
    this.hasSteps ||= steps.some((step) => step !== 0);
    if (this.hasSteps && (wasCounted || steps.some((step) => step < this.lastStep))) onRewritten?.();
    [this.steps, this.values, this.times] = [[], [], []];
    for (const at of inStepOrder(steps)) {
      const metrics: Record<string, number> = {};
      setField(metrics, this.name, values[at]);
      emit({ step: this.hasSteps ? steps[at] : this.givenCount, time: times[at], metrics });
      this.givenCount++;
      this.lastStep = steps[at];
    }
  }
}

/** Going back to a step that has a value is a restart, which keeps its place. Going back to any other is only late. */
function inStepOrder(steps: readonly number[]): Iterable<number> {
  if (steps.every((step, at) => at === 0 || step >= steps[at - 1])) return steps.keys();
  const seen = new Set<number>();
  let restarts = 0;
  const sittings = steps.map((step, at) => {
    if (seen.has(step) && step < steps[at - 1]) restarts++;
    seen.add(step);
    return restarts;
  });
  return [...steps.keys()].sort((a, b) => sittings[a] - sittings[b] || steps[a] - steps[b]);
}
