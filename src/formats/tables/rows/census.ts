// What type a column has, from all of its cells.
import { describe } from '../../../core/checks/index.js';

/** A `'list'` holds numbers, as many as the column's first. */
export type Content = 'number' | 'date' | 'boolean' | 'list' | 'text';

/** The first cell of some content. */
export interface Witness {
  readonly content: Content;
  readonly place: string;
  readonly shown: string;
}

/** A column that has no one type: `odd` is the cell to blame. */
export interface Conflict {
  readonly expected: Content;
  readonly odd: Witness;
}

/** Fewer cells on one side of a change may stand there by chance. */
const SHORTEST_HALF = 20;
/** So many different texts, in such a share of the cells, are no slips or marks for "no value", but codes. */
const MANY_TEXTS = 20;
const SHARE_OF_TEXT = 0.1;

/** A census as plain data. */
export interface Tally {
  readonly hasCodes: boolean;
  readonly witnesses: readonly Witness[];
  readonly counts: Readonly<Record<Content, number>>;
  readonly texts: readonly string[];
  readonly latest: Content | undefined;
  readonly changes: number;
}

export class Census {
  /** Whether a cell such as `02134` has shown that the column's digits are text. */
  hasCodes = false;
  private readonly witnesses: Witness[] = [];
  private readonly counts = { number: 0, date: 0, boolean: 0, list: 0, text: 0 };
  private readonly texts = new Set<string>();
  private latest: Content | undefined;
  /** The cells since the last change of content, which are not in `counts` yet. */
  private run = 0;
  private changes = -1;

  constructor(private readonly place: () => string) {}

  add(content: Content, cell: unknown): void {
    if (content !== this.latest) this.change(content, cell);
    this.run++;
    if (content === 'text' && this.changes > 0 && this.texts.size < MANY_TEXTS) this.texts.add(describe(cell));
  }

  tally(): Tally {
    this.closeRun();
    const { hasCodes, witnesses, counts, texts, latest, changes } = this;
    return { hasCodes, witnesses: [...witnesses], counts: { ...counts }, texts: [...texts], latest, changes };
  }

  /** Adds the cells that follow. Texts at their very start go unnoticed, which can only make a verdict a conflict. */
  absorb({ hasCodes, witnesses, counts, texts, latest, changes }: Tally): void {
    if (!latest) return;
    this.closeRun();
    this.hasCodes ||= hasCodes;
    this.changes += changes + Number(witnesses[0].content !== this.latest);
    this.latest = latest;
    for (const witness of witnesses) {
      if (this.counts[witness.content] === 0) this.witnesses.push(witness);
      this.counts[witness.content] += counts[witness.content];
    }
    for (const text of texts) if (this.texts.size < MANY_TEXTS) this.texts.add(text);
  }

  /** `undefined` for a column with no value. */
  verdict(): Content | Conflict | undefined {
    const { counts, witnesses } = this;
    this.closeRun();
    if (witnesses.length < 2) return witnesses[0]?.content;
    const main = counts.number >= counts.date ? 'number' : 'date';
    if (this.hasCodes || counts.list > 0 || counts[main] === 0) return 'text';
    const others = counts.number + counts.date + counts.boolean + counts.text - counts[main];
    if (this.changes === 1 && Math.min(counts[main], others) >= SHORTEST_HALF) {
      return { expected: witnesses[0].content, odd: witnesses[1] };
    }
    const isVaried = this.texts.size >= MANY_TEXTS && others >= SHARE_OF_TEXT * (others + counts[main]);
    if (others > counts[main] || isVaried) return 'text';
    return { expected: main, odd: witnesses.find(({ content }) => content !== main)! };
  }

  private change(content: Content, cell: unknown): void {
    this.closeRun();
    this.latest = content;
    this.changes++;
    if (this.counts[content] === 0) this.witnesses.push({ content, place: this.place(), shown: describe(cell) });
  }

  private closeRun(): void {
    if (this.latest) this.counts[this.latest] += this.run;
    this.run = 0;
  }
}
