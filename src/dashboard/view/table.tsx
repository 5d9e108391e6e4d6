import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** The head of a column. */
export interface Heading {
  readonly text: string;
  /** What sorts by this column, in rising order. After `-` it is falling. */
  readonly sort?: string;
  readonly isText?: boolean;
  readonly extra?: ComponentChildren;
}

/** A row, with a cell for each heading. */
export interface TableRow {
  readonly key: string;
  readonly cells: readonly ComponentChildren[];
  readonly isChosen?: boolean;
}

interface TableProps {
  readonly label: string;
  /** The first is that of the rows' names. */
  readonly headings: readonly Heading[];
  readonly rows: readonly TableRow[];
  readonly sort?: string;
  readonly onSort?: (sort: string | undefined) => void;
  readonly onPoint?: (key: string | undefined) => void;
}

function HeadingCell({ heading, sort, onSort }: { heading: Heading } & Pick<TableProps, 'sort' | 'onSort'>): VNode {
  const { text, isText, extra, sort: rising } = heading;
  const falling = `-${rising}`;
  const order =
    rising === undefined ? undefined : sort === rising ? 'ascending' : sort === falling ? 'descending' : undefined;
  const next = order === undefined ? rising : order === 'ascending' ? falling : undefined;
  return (
    <th scope="col" class={isText ? 'rxm-text' : undefined} aria-sort={order}>
      {rising === undefined ? (
        text
      ) : (
        <button type="button" onClick={() => onSort?.(next)}>
          {text}
        </button>
      )}
      {extra}
    </th>
  );
}

/** A box this wide shows enough of a table to be scrolled sideways instead. */
const WIDE_BOX = 700;

/** Whether a table has proved wider than its narrow box. It is tried again when the box has grown. */
function useOverflow(box: RefObject<HTMLElement | null>): boolean {
  const [tooNarrow, setTooNarrow] = useState<number>();
  useLayoutEffect(() => {
    const element = box.current!;
    let frame = 0;
    const measure = (): void => {
      const { clientWidth, offsetWidth, scrollWidth } = element;
      const overflows = scrollWidth > clientWidth && offsetWidth < WIDE_BOX;
      setTooNarrow((known) =>
        overflows ? offsetWidth : known !== undefined && offsetWidth <= known ? known : undefined,
      );
    };
    // In the next frame, as resizing what is being observed would be reported as an error.
    const observer = new ResizeObserver(() => (frame = requestAnimationFrame(measure)));
    for (const target of [element, element.firstElementChild!]) observer.observe(target);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
    };
  }, []);
  return tooNarrow !== undefined;
}

/** Names wrap and numbers never do. If they do not fit side by side, each row wraps, with a heading at each value. */
export function Table({ label, headings, rows, sort, onSort, onPoint }: TableProps): VNode {
  const classOf = (cell: ComponentChildren, column: number): string | undefined => {
    if (column === 0 || headings[column].isText) return 'rxm-text';
    return typeof cell === 'string' && /NaN|Infinity/.test(cell) ? 'rxm-bad' : undefined;
  };
  const box = useRef<HTMLDivElement>(null);
  const isStacked = useOverflow(box);
  return (
    <div
      ref={box}
      class={isStacked ? 'rxm-table rxm-stacked' : 'rxm-table'}
      onPointerLeave={() => onPoint?.(undefined)}
    >
      <table aria-label={label}>
        <thead>
          <tr>
            {headings.map((heading) => (
              <HeadingCell heading={heading} sort={sort} onSort={onSort} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, cells, isChosen }) => (
            <tr key={key} class={isChosen ? 'rxm-chosen' : undefined} onPointerEnter={() => onPoint?.(key)}>
              {cells.map((cell, column) => (
                <td class={classOf(cell, column)} data-heading={headings[column].text}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A sample of a line. */
export function Swatch({ colour, dash = [] }: { colour: string; dash?: readonly number[] }): VNode {
  const borderTopStyle = dash.length === 0 ? 'solid' : dash[0] > 2 ? 'dashed' : 'dotted';
  return <span class="rxm-swatch" style={{ color: colour, borderTopStyle }} />;
}
