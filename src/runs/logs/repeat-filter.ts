import { mixBits } from '../../statistics/random.js';
import type { LogEntry } from '../log-entry.js';

/**
 * Keeps a file that is written anew from giving its entries twice. It remembers 8 bytes of each. After `rewind`, the
 * entries that come again in their old order are repeats; from the first that differs, all are new.
 */
export class RepeatFilter {
  private readonly prints: number[] = [];
  /** Where the next entry would stand among those known, or -1 at the start of a rewritten file. */
  private cursor = 0;
  private readonly bits = new Float64Array(1);
  private readonly words = new Int32Array(this.bits.buffer);

  private lastStep = -Infinity;

  /** `onRewritten` is told when a new entry shows that known ones are no longer in the file. */
  constructor(private readonly onRewritten?: () => void) {}

  rewind(): void {
    this.cursor = -1;
  }

  isNew(entry: LogEntry): boolean {
    const print = this.fingerprint(entry);
    if (this.cursor < 0) {
      // The new file may have dropped its oldest rows, or be one that goes on from the old one.
      const known = this.prints.indexOf(print);
      this.cursor = known < 0 ? this.prints.length : known;
      if (known < 0 && entry.step <= this.lastStep) this.onRewritten?.();
    }
    const isRepeat = this.prints[this.cursor] === print;
    if (!isRepeat) {
      if (this.prints.splice(this.cursor).length > 0) this.onRewritten?.();
      this.lastStep = entry.step;
      this.prints.push(print);
    }
    this.cursor++;
    return !isRepeat;
  }

  /** A hash of about 52 bits. It is a sum over the fields, as a rewrite may put the columns in another order. */
  private fingerprint({ step, epoch, time, phase, metrics }: LogEntry): number {
    let low = 0;
    let high = 0;
    const add = (name: string, value: number): void => {
      let hash = 0x811c9dc5;
      for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
      // NaN has many bit patterns.
      this.bits[0] = Number.isNaN(value) ? Number.MIN_VALUE : value;
      const first = mixBits(mixBits(hash ^ this.words[0]) ^ this.words[1]);
      low = (low + first) | 0;
      high = (high + mixBits(mixBits(hash + this.words[1]) + this.words[0])) | 0;
    };
    add(`\0${phase}`, step);
    add('\0epoch', epoch ?? NaN);
    add('\0time', time ?? NaN);
    // A rewrite that adds a column may fill it with NaN in the old rows.
    for (const name of Object.keys(metrics)) if (!Number.isNaN(metrics[name])) add(name, metrics[name]);
    return (high >>> 12) * 2 ** 32 + (low >>> 0);
  }
}
