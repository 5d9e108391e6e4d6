import { setField, typeError } from '../checks/index.js';

/** An output, or a record of them for a record of inputs. */
export type Mirrored<Output> = Output | Record<string, Output>;

/** An item for each key of a stream of records, or one under `undefined` for a stream of single values. */
export class ByKey<Item> extends Map<string | undefined, Item> {
  /** As `get`, but it throws if the stream has changed between records and single values. */
  find(key: string | undefined): Item | undefined {
    const isSingle = key === undefined;
    if (this.size === 0 || this.has(undefined) === isSingle) return this.get(key);
    const [before, now] = isSingle ? ['a record', 'a single value'] : ['a single value', 'a record'];
    throw typeError(`expected ${before}, as before, got ${now}; give each a stream of its own`);
  }

  /** The result for the single item, or a record with that of every key. */
  mirror<Output>(convert: (item: Item) => Output): Mirrored<Output> {
    const outputs: Record<string, Output> = {};
    for (const [key, item] of this) {
      if (key === undefined) return convert(item);
      setField(outputs, key, convert(item));
    }
    return outputs;
  }
}
