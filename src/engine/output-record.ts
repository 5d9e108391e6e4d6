import type { Key } from './records.js';
import type { OneOrRecord } from './output-types.js';

/** The latest output of each key, so that a record costs next to nothing for the keys that have not changed. */
export class OutputRecord<Item, Output> {
  /** The keys that have changed or left since the last output. */
  readonly changed = new Set<Key>();
  private latest: Record<string, Output> = {};

  constructor(
    private readonly items: ReadonlyMap<Key, Item>,
    private readonly present: (item: Item) => Output,
  ) {}

  /** The output of the single item, or a new record with that of every key. */
  take(): OneOrRecord<Output> {
    const { items, changed, present } = this;
    const single = items.get(undefined);
    if (single !== undefined) {
      changed.clear();
      return present(single);
    }

    let hasSameKeys = true;
    for (const key of changed) hasSameKeys &&= items.has(key) && Object.hasOwn(this.latest, key!);
    if (hasSameKeys) for (const key of changed) this.latest[key!] = present(items.get(key)!);
    else this.rebuild();
    changed.clear();
    return { ...this.latest };
  }

  private rebuild(): void {
    const { items, changed, latest, present } = this;
    // A record is as new as its newest snapshot, so one that has only lost keys needs a fresh one.
    const [first] = items.keys();
    if (![...changed].some((key) => items.has(key))) changed.add(first);
    // V8 copies an object that was made like this many times faster than one that grew key by key.
    this.latest = Object.fromEntries(
      Array.from(items, ([key, item]) => [key, changed.has(key) ? present(item) : latest[key!]]),
    );
  }
}
