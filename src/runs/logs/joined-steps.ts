import type { LogEntry } from '../log-entry.js';

/** A step that is less far ahead is too often a real one to be held back. */
const LEAST_LEAP = 5;

/**
 * A writer that is killed in the first cell of a row, and then appends, leaves a whole row whose step is two numbers
 * joined: "12" and "100" give 12100. Such a row is held back until the next one shows which number the steps go on from.
 */
export class JoinedSteps {
  private last = NaN;
  private lastMetrics: LogEntry['metrics'] = {};
  private stride = NaN;
  private isRegular = false;
  private held: { readonly entry: LogEntry; readonly line: number } | undefined;

  constructor(
    private readonly emit: (entry: LogEntry) => void,
    private readonly warn: (message: string) => void,
  ) {}

  add(entry: LogEntry, line: number): void {
    if (this.held && this.goesOnFromEndOf(this.held.entry.step, entry.step)) {
      this.warn(
        `line ${this.held.line} has the step ${this.held.entry.step}, as where a writer was cut off, and is left out`,
      );
      this.held = undefined;
    }
    this.release();
    if (this.mayBeJoined(entry)) this.held = { entry, line };
    else this.handOn(entry);
  }

  /** Emits the row that is held back, if there is one. */
  release(): void {
    const { held } = this;
    this.held = undefined;
    if (held) this.handOn(held.entry);
  }

  private mayBeJoined({ step, metrics }: LogEntry): boolean {
    const expected = this.last + this.stride;
    if (!this.isRegular || !(step >= LEAST_LEAP * expected)) return false;
    // Another metric may count other steps, as Lightning's epoch does after its validation batches.
    if (!Object.keys(metrics).some((name) => Object.hasOwn(this.lastMetrics, name))) return false;
    return [this.last, expected].some((cutOff) => String(cutOff)[0] === String(step)[0]);
  }

  private goesOnFromEndOf(joined: number, next: number): boolean {
    return next < joined && [next - this.stride, next].some((resumed) => String(joined).endsWith(String(resumed)));
  }

  private handOn(entry: LogEntry): void {
    const stride = entry.step - this.last;
    if (stride !== 0) {
      this.isRegular = stride > 0 && stride === this.stride && entry.step > 0;
      this.stride = stride;
      this.last = entry.step;
    }
    this.lastMetrics = entry.metrics;
    this.emit(entry);
  }
}
