/** Bytes that wait for the rest of their line or record. They are copied, as callers reuse their buffers. */
export class ByteQueue {
  private store = new Uint8Array(0);
  private start = 0;
  private end = 0;

  get length(): number {
    return this.end - this.start;
  }

  /** A view that is valid until the next `append`. */
  get bytes(): Uint8Array {
    return this.store.subarray(this.start, this.end);
  }

  get leadingNuls(): number {
    const firstOther = this.bytes.findIndex((byte) => byte !== 0);
    return firstOther < 0 ? this.length : firstOther;
  }

  append(bytes: Uint8Array): void {
    if (this.end + bytes.length > this.store.length) {
      const waiting = this.bytes;
      const needed = waiting.length + bytes.length;
      if (needed * 1.5 > this.store.length) this.store = new Uint8Array(needed * 2);
      this.store.set(waiting);
      this.start = 0;
      this.end = waiting.length;
    }
    this.store.set(bytes, this.end);
    this.end += bytes.length;
  }

  /** Removes the first `count` bytes, and returns a view of them that is valid until the next `append`. */
  take(count: number): Uint8Array {
    this.start += count;
    return this.store.subarray(this.start - count, this.start);
  }
}
