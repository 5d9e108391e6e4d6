import { createContext, type ComponentChildren, type VNode } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Board } from './board.js';

/** Whether cards are so few that all are drawn, so that the page prints whole. Otherwise only those in sight are. */
export const DrawsAll = /* @__PURE__ */ createContext(true);

const USUAL_HEIGHT = 320;

/** Given where one card is shown bare: of a statistic's cards, the one with this subject. */
export const Alone = /* @__PURE__ */ createContext<{ readonly subject: string | undefined } | undefined>(undefined);

/** A file's text, in parts, as it may be longer than a string can be. */
export interface CsvFile {
  readonly parts: readonly BlobPart[];
  /** It lacks some of the rows. */
  readonly isPartial: boolean;
}

interface CardProps {
  readonly board: Board;
  /** Names its settings. */
  readonly id: string;
  readonly title: string;
  readonly subject?: string;
  /** Absent if it has no log scale. */
  readonly isLog?: boolean;
  /** It always takes the whole width. */
  readonly isWide?: boolean;
  readonly toCsv: () => Promise<CsvFile>;
  /** Called only while the card is drawn. */
  readonly children: () => ComponentChildren;
}

function download(name: string, { parts, isPartial }: CsvFile): void {
  // The byte order mark makes Excel read the names as UTF-8.
  const href = URL.createObjectURL(new Blob(['\ufeff', ...parts], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: `${name}${isPartial ? ' (partial)' : ''}.csv` }).click();
  URL.revokeObjectURL(href);
}

/** A titled box. It is built of nodes and never of markup, as all of the page is, so a name can only ever be text. */
export function Card(props: CardProps): ComponentChildren {
  const alone = useContext(Alone);
  if (alone === undefined) return <FramedCard {...props} />;
  return alone.subject === props.subject && props.children();
}

function FramedCard({ board, id, title, subject, isLog, isWide, toCsv, children }: CardProps): VNode {
  const element = useRef<HTMLElement>(null);
  // Out of sight it keeps the height that it had, or the cards after it would move, and bring it back into sight.
  const [{ isInSight, height }, setSight] = useState({ isInSight: false, height: USUAL_HEIGHT });
  const [failure, setFailure] = useState('');
  const finding = board.finding?.card === id ? board.finding : undefined;
  const isDrawn = useContext(DrawsAll) || isInSight || finding !== undefined;
  useLayoutEffect(() => {
    function onSight(entries: IntersectionObserverEntry[]): void {
      const { isIntersecting, boundingClientRect } = entries.at(-1)!;
      setSight({ isInSight: isIntersecting, height: boundingClientRect.height || USUAL_HEIGHT });
    }
    const observer = new IntersectionObserver(onSight, { rootMargin: '200px' });
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (finding === undefined) return;
    const card = element.current!;
    card.focus({ preventScroll: true });
    (card.querySelector('[aria-current]') ?? card).scrollIntoView({ block: 'center' });
  }, [finding?.key]);

  const name = subject === undefined ? title : `${title}: ${subject}`;
  const isExpanded = board.settings.isOn(`wide:${id}`);
  function save(): void {
    setFailure('');
    toCsv().then(
      (file) => download(name, file),
      (error: Error) => setFailure(`No CSV: ${error.message}`),
    );
  }
  return (
    <section
      ref={element}
      class={`rxm-card${isWide || isExpanded ? ' rxm-wide' : ''}${isDrawn ? '' : ' rxm-unseen'}`}
      style={isDrawn ? undefined : { minHeight: `${height}px` }}
      aria-label={name}
      aria-current={finding && 'true'}
      tabIndex={finding && -1}
    >
      <div class="rxm-card-head">
        <h3>{title}</h3>
        {isLog !== undefined && (
          <button
            type="button"
            aria-label="Log scale for this chart"
            aria-pressed={isLog}
            onClick={() => board.change({ [`log:${id}`]: !isLog })}
          >
            Log
          </button>
        )}
        <button type="button" aria-label="Download CSV" onClick={save}>
          CSV
        </button>
        {!isWide && (
          <button
            type="button"
            aria-label="Expand"
            aria-pressed={isExpanded}
            onClick={() => board.change({ [`wide:${id}`]: !isExpanded || undefined })}
          >
            Expand
          </button>
        )}
      </div>
      {finding && (
        <p class="rxm-evidence">
          <span>
            <b>{finding.run}</b> · {finding.message}
          </span>
          <button type="button" aria-label="Leave this finding" onClick={() => board.change({ finding: undefined })}>
            ×
          </button>
        </p>
      )}
      {isDrawn && children()}
      <Notes isAlert texts={[failure]} />
    </section>
  );
}

/** A line of remarks, less those that do not apply. */
export function Notes({
  texts,
  isAlert,
}: {
  texts: readonly (string | false | undefined)[];
  isAlert?: boolean;
}): VNode | null {
  const text = texts.filter(Boolean).join(' · ');
  return text === '' ? null : <p class={isAlert ? 'rxm-alert' : 'rxm-note'}>{text}</p>;
}
