import { SummaryWindow, type Reading, type Retention, type Window } from '../core/engine/index.js';
import { sizeOf } from '../core/tensor/index.js';
import { Dependence } from './dependence.js';
import { withSides } from './drift-sides.js';
import type { Reference } from './references/reference.js';
import { verdictOf, type Drift } from './verdict.js';

/** The latest samples of one stream or group, and how closely they follow from one another. */
export class DriftWindow implements Retention<unknown, unknown> {
  /** The samples that wait for a verdict, and stay until they have had it. */
  waiting = 0;
  private readonly window: SummaryWindow<unknown, unknown>;
  private readonly dependence: Dependence;

  /** With `mustJudgeAll`, each sample waits. */
  constructor(
    private readonly reference: Reference,
    window: Window,
    private readonly mustJudgeAll: boolean,
  ) {
    this.window = new SummaryWindow(reference.statistic, window);
    this.dependence = new Dependence(sizeOf(reference.layout.shape));
  }

  get total(): unknown {
    return this.window.total;
  }

  get isEmpty(): boolean {
    return this.window.isEmpty;
  }

  add(reading: Reading<unknown>, now: number): void {
    this.window.add(reading, now);
    if (reading.batch !== undefined) this.reference.follow(this.dependence, reading.batch);
    if (this.mustJudgeAll) this.waiting += reading.samples;
  }

  addNumber(value: number, now: number): void {
    this.window.addNumber(value, now);
    this.dependence.add(0, value);
    if (this.mustJudgeAll) this.waiting += 1;
  }

  expire(now: number): boolean {
    return this.waiting === 0 && this.window.expire(now);
  }

  judge(alpha: number): Drift {
    const { reference } = this;
    const total = this.total ?? reference.statistic.empty(sizeOf(reference.layout.shape));
    const { judgements, sides } = reference.judge(total, this.dependence);
    return withSides(verdictOf(judgements, reference.verdictLayout ?? reference.layout, alpha), sides);
  }
}
