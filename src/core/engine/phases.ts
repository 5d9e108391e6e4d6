// Log entries of two phases never give values to one statistic: a mean of training and validation losses answers nothing.
import { describe, isObject, typeError } from '../checks/index.js';

const NO_PHASE = '';

/** The phase of a log entry, and `undefined` for any other input. */
export function phaseOf(input: unknown): string | undefined {
  const { metrics, phase } = input as { metrics?: unknown; phase?: unknown };
  if (metrics === undefined || !isObject(metrics)) return undefined;
  return typeof phase === 'string' ? phase : NO_PHASE;
}

/** The phase of one statistic. An epoch's value repeats its batches, so it counts only where there are none. */
export class Phases {
  private current: string | undefined = undefined;
  private hasHadBatches = false;

  /** `canStartOver` says whether the statistic holds nothing but this stream. */
  constructor(
    private readonly canStartOver: boolean,
    private readonly hasGroupBy = true,
  ) {}

  passesOver(phase: string): boolean {
    return phase === 'epoch' && this.hasHadBatches;
  }

  /** Whether a value of this phase counts. It throws for one that can neither count nor be passed over. */
  admits(phase: string): boolean {
    const { current = phase } = this;
    if (this.passesOver(phase)) return false;
    if (phase === current || (phase === 'batch' && current === 'epoch' && this.canStartOver)) return true;
    const [before, now] = [current, phase].map((name) => (name === NO_PHASE ? 'no phase' : `phase ${describe(name)}`));
    const grouping = this.hasGroupBy ? ", or keep them apart with groupBy: (entry) => entry.phase ?? ''" : '';
    throw typeError(
      `expected entries of ${before}, as before, got one of ${now}; ` +
        `put filter((entry) => entry.phase === ${describe(phase || current)}) first${grouping}`,
    );
  }

  /** Notes a phase that was admitted, and tells whether the epochs so far must give way to it. */
  enter(phase: string): boolean {
    const replacesEpochs = this.current !== undefined && this.current !== phase;
    this.current = phase;
    this.hasHadBatches ||= phase === 'batch';
    return replacesEpochs;
  }

  reset(): void {
    this.current = undefined;
  }
}
