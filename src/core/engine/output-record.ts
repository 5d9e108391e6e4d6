import { setField } from '../checks/index.js';
import type { Key } from './records.js';
import type { OneOrRecord } from './output-types.js';

/** The latest output of each key, so that a record costs next to nothing for the keys that have not changed. */
export class OutputRecord<Item, Output> {
  /** The keys that have changed since the last output. */
  readonly changed = new Set<Key>();
  private readonly latest = new Map<Key, Output>();
  private hasLostKeys = false;

  constructor(
    private readonly items: Map<Key, Item>,
    private readonly present: (item: Item) => Output,
  ) {}

  /** The output of the single item, or a new record with that of every key. */
  take(): OneOrRecord<Output> {
    const { items, latest } = this;
    const single = items.get(undefined);
    if (single !== undefined) {
      this.changed.clear();
      return this.present(single);
    }

    this.refresh();
    const record: Record<string, Output> = {};
    for (const key of items.keys()) setField(record, key!, latest.get(key)!);
    return record;
  }

  /** A record of only the keys that have changed. */
  takeChanged(): Record<string, Output> {
    const record: Record<string, Output> = {};
    for (const key of this.changed) setField(record, key!, this.present(this.items.get(key)!));
    this.changed.clear();
    return record;
  }

  remove(key: Key): void {
    this.hasLostKeys = this.items.delete(key) || this.hasLostKeys;
    this.changed.delete(key);
    this.latest.delete(key);
  }

  private refresh(): void {
    const { items, changed, latest } = this;
    // A record is as new as its newest snapshot, so one that has only lost keys needs a fresh one.
    if (this.hasLostKeys && changed.size === 0 && items.size > 0) changed.add(items.keys().next().value);
    for (const key of changed) latest.set(key, this.present(items.get(key)!));
    changed.clear();
    this.hasLostKeys = false;
  }
}
