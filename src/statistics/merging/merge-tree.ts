/** The merge of a growing row of slots, kept up to date in O(log slots) merges for each change. */
export class MergeTree<State> {
  /** `levels[0]` holds the slots, and each later level the merges of pairs of the one before. */
  private readonly levels: (State | undefined)[][] = [[undefined]];

  private readonly freeSlots: number[] = [];

  /** `merge` changes neither of its arguments. */
  constructor(private readonly merge: (left: State, right: State) => State) {}

  get total(): State | undefined {
    return this.levels.at(-1)![0];
  }

  /** Adds an empty slot, and gives its number. */
  addSlot(): number {
    if (this.freeSlots.length > 0) return this.freeSlots.pop()!;
    const slot = this.levels[0].push(undefined) - 1;
    if (slot === 2 ** (this.levels.length - 1)) this.levels.push([this.total]);
    return slot;
  }

  removeSlot(slot: number): void {
    this.set(slot, undefined);
    this.freeSlots.push(slot);
  }

  set(slot: number, summary: State | undefined): void {
    const { levels } = this;
    levels[0][slot] = summary;
    for (let level = 1, index = slot >> 1; level < levels.length; level++, index >>= 1) {
      levels[level][index] = this.join(levels[level - 1][2 * index], levels[level - 1][2 * index + 1]);
    }
  }

  /** Merges a summary into slot 0, which is there from the start. */
  addToFirst(summary: State | undefined): void {
    this.set(0, this.join(this.levels[0][0], summary));
  }

  private join(left: State | undefined, right: State | undefined): State | undefined {
    return left === undefined || right === undefined ? (left ?? right) : this.merge(left, right);
  }
}
