import type { Mergeable } from './statistic.js';

/** Bounds the merges that one step can take, and how many large partial merges are held. */
const BLOCK = 64;
/** For entries that are blocks themselves. Their summaries are larger, and merging 64 at once would stall an input. */
const BLOCK_OF_BLOCKS = 16;

interface Entry<State> {
  readonly summary: State;
  /** The entries of the queue below that this one is the merge of. */
  readonly block?: Entry<State>[];
}

/**
 * A queue of summaries that knows their merge, at a few merges for each on average and at any length. Nothing is
 * subtracted, so what has left leaves no trace. It is a two-stack queue whose stacks hold at most a block each; the
 * blocks in between wait in another such queue.
 */
export class MergeQueue<State> {
  length = 0;
  /** The summary that was dropped last, for whoever wants its memory. */
  spare: State | undefined = undefined;
  /** The oldest entries, newest first. Each summary has been merged with those that came after it in this stack. */
  private front: Entry<State>[] = [];
  private middle: MergeQueue<State> | undefined = undefined;
  /** The newest entries, as they came. */
  private back: Entry<State>[] = [];
  /** The merge of the first `merged` entries of `back`. It catches up when it is asked for. */
  private backTotal: State | undefined = undefined;
  private merged = 0;
  private knownTotal: State | undefined = undefined;
  /** The latest total that needed a merge, whose memory the next one takes over. */
  private ownTotal: State | undefined = undefined;

  constructor(
    private readonly algebra: Mergeable<State>,
    private readonly blockLength = BLOCK,
  ) {}

  /** The queue owns the summary from now on. */
  push(summary: State, block?: Entry<State>[]): void {
    if (this.back.length === this.blockLength) {
      const backTotal = this.mergeBack()!;
      (this.middle ??= new MergeQueue(this.algebra, BLOCK_OF_BLOCKS)).push(backTotal, this.takeBack());
    }
    this.back.push({ summary, block });
    this.length += 1;
    this.knownTotal = undefined;
  }

  /** Drops the oldest summary. */
  shift(): Entry<State>[] | undefined {
    if (this.front.length === 0) this.fillFront();
    this.length -= 1;
    this.knownTotal = undefined;
    const { summary, block } = this.front.pop()!;
    this.spare = summary;
    return block;
  }

  /** It is only read, and only until the next change. */
  get total(): State | undefined {
    if (this.knownTotal !== undefined || this.length === 0) return this.knownTotal;
    const { algebra, front } = this;
    const oldest = front.length > 0 ? front[front.length - 1].summary : undefined;
    let total: State | undefined;
    let isCopy = false;
    for (const part of [oldest, this.middle?.total, this.mergeBack()]) {
      if (part === undefined) continue;
      if (total === undefined) {
        total = part;
      } else {
        if (!isCopy) total = this.ownTotal = algebra.copy(total, this.ownTotal);
        isCopy = true;
        algebra.merge(total, part);
      }
    }
    return (this.knownTotal = total);
  }

  private mergeBack(): State | undefined {
    const { algebra, back } = this;
    for (; this.merged < back.length; this.merged++) {
      const { summary } = back[this.merged];
      if (this.backTotal === undefined) this.backTotal = algebra.copy(summary);
      else algebra.merge(this.backTotal, summary);
    }
    return this.backTotal;
  }

  private takeBack(): Entry<State>[] {
    const { back } = this;
    this.back = [];
    this.backTotal = undefined;
    this.merged = 0;
    return back;
  }

  private fillFront(): void {
    const front = (this.middle?.length ? this.middle.shift()! : this.takeBack()).reverse();
    // The oldest is about to leave, so it needs no merge.
    for (let place = 1; place < front.length - 1; place++) {
      this.algebra.merge(front[place].summary, front[place - 1].summary);
    }
    this.front = front;
  }
}
