/** Points are kept and dropped in pages of this many. */
export const POINTS_PER_PAGE = 128;
/** A page holds a step and a value for each point. */
export const PAGE_LENGTH = 2 * POINTS_PER_PAGE;

/** Numbered places for pages, in memory or on a disk. */
export interface PageSlots {
  /** Tells whether the page could be written. */
  write(slot: number, page: Float64Array): boolean;
  /** The result holds until the next call. */
  read(slot: number): Float64Array;
}

/** Keeps pages in memory, as a browser must. */
function memorySlots(): PageSlots {
  const pages: Float64Array[] = [];
  return {
    write(slot, page) {
      (pages[slot] ??= new Float64Array(PAGE_LENGTH)).set(page);
      return true;
    },
    read: (slot) => pages[slot],
  };
}

/** The latest pages of all series, within a budget of points. A new page takes the place of the oldest. */
export class PageRing {
  /** The number of the oldest page that is still held. */
  oldest = 0;
  private next = 0;
  private readonly capacity: number;

  constructor(
    readonly budget: number,
    private readonly slots: PageSlots = memorySlots(),
  ) {
    this.capacity = Math.floor(budget / POINTS_PER_PAGE);
  }

  /** Gives the page's number. */
  put(page: Float64Array): number {
    const number = this.next++;
    const isWritten = this.slots.write(number % this.capacity, page);
    // What is held has no holes, so a page that is lost takes the earlier ones with it.
    this.oldest = isWritten ? Math.max(this.oldest, this.next - this.capacity) : this.next;
    return number;
  }

  get(number: number): Float64Array {
    return this.slots.read(number % this.capacity);
  }
}
