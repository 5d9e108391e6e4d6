// A log that is only appended to cannot give room back, and nobody knows how long a run will be. So snapshots are kept
// ever more rarely, and their size follows the logarithm of the run's length.
import { valuesOf } from '../../core/engine/index.js';
import { encodeJsonEntry } from '../../runs/logs/json/json-entry.js';
import { encodeSnapshot, withSnapshots } from '../../runs/logs/json/json-snapshots.js';
import type { LogEntry } from '../../runs/log-entry.js';
import type { AnySnapshot } from '../../statistics/index.js';
import { toStored } from '../../statistics/storage/stored.js';
import type { SplitInput } from './split-input.js';

const MIB = 2 ** 20;
/** After each such amount, the snapshots of a name are kept half as often. */
const HALVING_BYTES = 2 * MIB;
const MOST_RUN_BYTES = 256 * MIB;
/** Of one line, which readers take up to 8 MiB. */
const MOST_LINE_BYTES = 7 * MIB;
/** A number takes two bytes at the least, so no more can fit, and they need not be written out to learn that. */
const MOST_VALUES = MOST_LINE_BYTES / 2;

/** One snapshot of an entry, or all its layers, which tell something only together. */
interface Item {
  readonly field: 'snapshots' | 'layers';
  readonly name: string;
  readonly entry: LogEntry;
  encode(): string[] | undefined;
}

/** The items of one name and phase. */
interface Account {
  bytes: number;
  passedOver: number;
  /** The latest, if it has not been written. */
  pending?: Item;
}

const sizeOf = (members: readonly string[]): number => members.reduce((sum, text) => sum + Buffer.byteLength(text), 0);

function itemsOf({ entry, snapshots, layers: all }: SplitInput): Item[] {
  const items = Array.from(snapshots, ([name, snapshot]): Item => {
    const encode = (): string[] | undefined => (mayFit(snapshot) ? [encodeSnapshot(name, snapshot)] : undefined);
    return { field: 'snapshots', name, entry, encode };
  });
  if (!all) return items;
  const layers = Object.entries(all).flatMap(([name, layer]) => {
    const parts = Object.entries(layer).filter(([, stats]) => stats !== undefined);
    return parts.length > 0 ? [[name, Object.fromEntries(parts)] as const] : [];
  });
  const encode = (): string[] => layers.map(([name, layer]) => encodeSnapshot(name, layer));
  return [{ field: 'layers', name: 'layers', entry, encode }, ...items];
}

const mayFit = (snapshot: AnySnapshot): boolean =>
  Object.values(toStored(snapshot).fields).reduce((sum, values) => sum + values.length, 0) <= MOST_VALUES;

const hasFault = (stats: AnySnapshot | undefined): boolean =>
  stats?.kind === 'moments' && stats.count > 0 && !valuesOf(stats.mean).every(Number.isFinite);

/** Turns the inputs of one run into lines, with as many of their snapshots as the budget allows. */
export class SnapshotBudget {
  /** The names that were too large for a line, or came when the run's room was used up. */
  readonly leftOut = new Set<string>();
  private readonly accounts = new Map<string, Account>();
  private bytes = 0;
  private hasSeenNonFinite = false;

  /** The entry's line. Snapshots that overflow it follow in lines of their own, with the same step. */
  linesOf(input: SplitInput): string {
    const parts = Object.values(input.layers ?? {}).flatMap((layer) => Object.values(layer));
    // A step later every layer is NaN, and nothing shows where it began.
    const isFirstFault = !this.hasSeenNonFinite && parts.some(hasFault);
    this.hasSeenNonFinite ||= isFirstFault;
    const due = itemsOf(input).filter((item) => this.isDue(item) || (isFirstFault && item.field === 'layers'));
    return this.encode(input.entry, due);
  }

  /** The last snapshot of each name, where that was passed over. */
  lastLines(): string {
    const items = [...this.accounts.values()].flatMap(({ pending }) => pending ?? []);
    const entries = [...new Set(items.map(({ entry }) => entry))].sort((a, b) => a.step - b.step);
    const linesOf = (entry: LogEntry): string =>
      this.encode(
        { ...entry, metrics: {} },
        items.filter((item) => item.entry === entry),
      );
    return entries.map(linesOf).join('');
  }

  private accountOf({ field, name, entry }: Item): Account {
    const key = JSON.stringify([field, name, entry.phase]);
    if (!this.accounts.has(key)) this.accounts.set(key, { bytes: 0, passedOver: 0 });
    return this.accounts.get(key)!;
  }

  private isDue(item: Item): boolean {
    const account = this.accountOf(item);
    account.pending = item;
    // Half of the run's room is saved for the last ones.
    if (this.bytes >= MOST_RUN_BYTES / 2) return false;
    return ++account.passedOver >= 2 ** Math.floor(account.bytes / HALVING_BYTES);
  }

  private encode(entry: LogEntry, items: readonly Item[]): string {
    const members = { snapshots: [] as string[], layers: [] as string[] };
    let lineBytes = 0;
    let overflow = '';
    for (const item of items) {
      const texts = item.encode();
      const size = texts ? sizeOf(texts) : Infinity;
      const fits = size <= MOST_LINE_BYTES && this.bytes + size <= MOST_RUN_BYTES;
      const account = this.accountOf(item);
      account.pending = undefined;
      account.passedOver = 0;
      // One that is too large counts too, or it would be encoded in vain at every step.
      account.bytes += Math.min(size, HALVING_BYTES);
      if (!fits) {
        this.leftOut.add(item.name);
        continue;
      }
      this.bytes += size;
      const alone = { snapshots: [], layers: [], [item.field]: texts };
      if (lineBytes + size > MOST_LINE_BYTES) {
        overflow += withSnapshots(encodeJsonEntry({ ...entry, metrics: {} }), alone);
      } else {
        members[item.field].push(...texts!);
        lineBytes += size;
      }
    }
    return withSnapshots(encodeJsonEntry(entry), members) + overflow;
  }
}
