import type { VNode } from 'preact';
import { describe, listNames } from '../../../core/checks/index.js';
import type { Board } from '../board.js';
import { Alone, Notes } from '../card.js';
import { viewsOf } from './views.js';

/** One card of a board's only stream, with nothing around it. Without a `view` it is the first. */
export function LoneChart({ board, view }: { board: Board; view: string | undefined }): VNode {
  const views = viewsOf(board);
  const shown = views.find(({ names }) => view === undefined || names.includes(view));
  const [stream] = board.model.streams.values();
  const offered = listNames([...new Set(views.map(({ names }) => names[0]))]);
  // While the stream is live, it may yet bring the metric or the second snapshot that the view needs.
  const lack = views.length === 0 ? 'No data yet.' : `No ${describe(view)} so far; the views are ${offered}.`;
  return (
    <>
      {shown ? (
        <Alone.Provider value={{ subject: shown.subject }}>{shown.node}</Alone.Provider>
      ) : (
        stream?.state !== 'failed' && <p class="rxm-note rxm-waiting">{lack}</p>
      )}
      <div role="alert">
        <Notes isAlert texts={[stream?.message]} />
      </div>
    </>
  );
}
