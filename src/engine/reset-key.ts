const NO_KEY = {};

/** Notices when the key that `resetOn` gives for each input changes. */
export class ResetKey {
  current: unknown = NO_KEY;

  constructor(private readonly keyOf: (input: unknown) => unknown) {}

  /** The watcher for a `resetOn` that is a function; an observable is the operator's to follow. */
  static for(resetOn: unknown): ResetKey | undefined {
    return typeof resetOn === 'function' ? new ResetKey(resetOn as (input: unknown) => unknown) : undefined;
  }

  changes(input: unknown): boolean {
    const before = this.current;
    this.current = this.keyOf(input);
    return before !== NO_KEY && !Object.is(before, this.current);
  }
}
