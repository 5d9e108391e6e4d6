import { phaseOf, Selection, type Select, type Selector } from '../../core/engine/index.js';

/** What `a` and `b` gave for one input. */
export interface ScorePair {
  readonly a: unknown;
  readonly b: unknown;
}

/** The `a` and `b` of one subscription. Each fails as a misspelt `select` does. */
export class ScoreSelection implements Selector {
  private readonly a: Selection;
  private readonly b: Selection;

  constructor(options: { readonly a: Select; readonly b: Select }) {
    this.a = new Selection('a', options.a);
    this.b = new Selection('b', options.b);
  }

  /** A log entry that has neither score is about something else, and so is no item that was left out. */
  from(input: unknown): ScorePair | undefined {
    const a = this.a.from(input) ?? undefined;
    const b = this.b.from(input) ?? undefined;
    return a === undefined && b === undefined && phaseOf(input) !== undefined ? undefined : { a, b };
  }

  check(): void {
    this.a.check();
    this.b.check();
  }
}
