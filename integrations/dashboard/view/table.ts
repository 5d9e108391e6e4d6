import { create } from './dom.js';

export interface Row {
  readonly label: string;
  readonly cells: readonly string[];
  /** Draws a sample of the line that the row stands for. */
  readonly colour?: string;
  readonly dash?: readonly number[];
}

/** Figures as text. The first heading is that of the labels. */
export class Table<Item extends Row = Row> {
  readonly element = create('div', 'table');
  private shown = '';

  constructor(private readonly labelOf: (row: Item) => (Node | string)[] = withSwatch) {}

  show(headings: readonly string[], rows: readonly Item[]): void {
    const content = JSON.stringify([headings, rows]);
    if (content === this.shown) return;
    this.shown = content;
    const head = create('tr', '', ...headings.map((heading) => create('th', '', heading)));
    const body = rows.map((row) => {
      const label = create('td', '', ...this.labelOf(row));
      label.title = row.label;
      const cells = row.cells.map((text) => create('td', /NaN|Infinity/.test(text) ? 'bad' : '', text));
      const element = create('tr', '', label, ...cells);
      element.dataset.label = row.label;
      return element;
    });
    this.element.replaceChildren(create('table', '', create('thead', '', head), create('tbody', '', ...body)));
  }
}

function withSwatch({ label, colour, dash = [] }: Row): (Node | string)[] {
  if (colour === undefined) return [label];
  const swatch = create('span', 'swatch');
  swatch.style.color = colour;
  swatch.style.borderTopStyle = dash.length === 0 ? 'solid' : dash[0] > 2 ? 'dashed' : 'dotted';
  return [swatch, label];
}
