import type { VNode } from 'preact';
import type { Board } from './board.js';
import { Controls } from './controls.js';
import { FindingList } from './findings/finding-list.js';
import { formatTime, listRuns } from './runs/run-list.js';
import { RunTable } from './runs/run-table.js';
import { areServices } from './services.js';
import { Section, Sections } from './sections.js';

const HINT =
  'Point at a chart to read it and drag to zoom, or use the arrow keys and +. Choose a feature or a class in a list to follow it.';

/** The whole page: its heading, controls, table of runs and cards. */
export function Dashboard({ board }: { board: Board }): VNode {
  const { model, palette, connection, ask, change } = board;
  const runs = listRuns(board);
  const other = palette.scheme === 'dark' ? 'light' : 'dark';
  return (
    <>
      <div class="rxm-header">
        <h1>{model.start?.title}</h1>
        {connection && (
          <span class="rxm-state" role="status" data-state={connection}>
            {connection}
          </span>
        )}
        {!ask && model.start && <span class="rxm-note">Report of {formatTime(model.start.now)}</span>}
        <button type="button" aria-label="Switch between light and dark" onClick={() => change({ theme: other })}>
          {other === 'dark' ? 'Dark' : 'Light'}
        </button>
      </div>
      <Controls board={board} runs={runs} />
      {/* Nothing of one recording, such as an answer, may stay for the next. */}
      <div class="rxm-main" key={model.start?.recording}>
        {runs.length > 0 && <p class="rxm-note">{HINT}</p>}
        <FindingList board={board} runs={runs} />
        {runs.length > 0 && (
          <Section
            board={board}
            name={
              areServices(
                model,
                runs.map(({ run }) => ({ stream: run })),
              )
                ? 'Streams'
                : 'Runs'
            }
            count={runs.length}
          >
            <RunTable board={board} runs={runs} />
          </Section>
        )}
        <Sections board={board} runs={runs} />
      </div>
    </>
  );
}
