import type { KV, KvEntry } from '@nats-io/kv';
import { formatError } from '../../core/checks/index.js';
import { joinParts, partListIn, readFrame, type PartList } from '../wire/frame.js';
import { readWireStats } from '../wire/stats.js';
import { snapshotsIn } from '../../core/engine/index.js';
import type { AnyStats } from '../../statistics/index.js';
import { ownerOfPart, partKey } from './names.js';

export const isFormatError = (error: unknown): error is Error => Object(error).name === 'FormatError';

/** Turns the entries of one watch into whole snapshots. */
export class EntryReader {
  /** For each key, the parts that have come since its last entry. A writer puts them before their list. */
  private readonly parts = new Map<string, Map<string, Uint8Array>>();

  constructor(private readonly store: KV) {}

  /** `undefined` for a part, a deletion or a snapshot that is being replaced. Other values are a `FormatError`. */
  async read(entry: KvEntry): Promise<AnyStats | undefined> {
    if (entry.operation !== 'PUT') return undefined;
    const { key, value } = entry;
    const owner = ownerOfPart(key);
    if (owner !== undefined) {
      this.parts.set(owner, (this.parts.get(owner) ?? new Map()).set(key, value));
      return undefined;
    }
    const arrived = this.parts.get(key);
    this.parts.delete(key);
    const frame = readFrame(value);
    const list = partListIn(frame);
    const stats = list ? await this.assemble(entry, list, arrived) : readWireStats(frame);
    if (stats && snapshotsIn(stats).some(([, { origin }]) => origin === undefined)) {
      throw formatError('expected a snapshot with an origin, got one that would count again at every replay');
    }
    return stats;
  }

  private async assemble(
    { key, revision }: KvEntry,
    list: PartList,
    arrived: Map<string, Uint8Array> | undefined,
  ): Promise<AnyStats | undefined> {
    try {
      const parts: Uint8Array[] = [];
      for (let index = 0; index < list.count; index++) {
        const name = partKey(key, list.set, index);
        const part = arrived?.get(name) ?? (await this.store.get(name))?.value;
        if (!part?.length) throw formatError(`expected ${list.count} parts, got no part ${index}`);
        parts.push(part);
      }
      return readWireStats(readFrame(joinParts(parts, list)));
    } catch (error) {
      // If the key has moved on, its parts were overwritten in good order, and the newer snapshot is on its way.
      if (isFormatError(error) && (await this.store.get(key))?.revision !== revision) return undefined;
      throw error;
    }
  }
}
