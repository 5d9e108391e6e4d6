import type { VNode } from 'preact';
import { compareNames } from '../../../runs/compare-runs.js';
import { formatStep } from '../../series/index.js';
import type { Board } from '../board.js';
import type { ListedRun } from '../runs/run-list.js';
import { Section } from '../sections.js';
import { findingKey } from './chosen-finding.js';
import { FindingButton, isFatal, problemName } from './finding-button.js';

/** What is wrong with the runs that are shown. Those that cannot go on come first, and a cause before its effects. */
export function FindingList({ board, runs }: { board: Board; runs: readonly ListedRun[] }): VNode | null {
  const gravity = ({ findings }: ListedRun): number => Number(findings.some(isFatal));
  const items = runs
    .filter(({ matches, isHidden }) => matches && !isHidden)
    .sort((a, b) => gravity(b) - gravity(a) || compareNames(a.run, b.run))
    .flatMap(({ run, findings }) => findings.map((finding) => ({ run, finding })));
  if (items.length === 0) return null;
  return (
    <Section board={board} name="Findings" count={items.length}>
      <ul class="rxm-card rxm-findings" aria-label="Findings">
        {items.map(({ run, finding }) => (
          <li key={findingKey(run, finding)}>
            <FindingButton board={board} run={run} finding={finding}>
              <span>
                <span class="rxm-badge" data-fatal={isFatal(finding)}>
                  {problemName(finding)}
                </span>{' '}
                <b>{run}</b> <span class="rxm-note rxm-whole">step {formatStep(finding.step)}</span>
              </span>{' '}
              <span>{finding.message}</span>
            </FindingButton>
          </li>
        ))}
      </ul>
    </Section>
  );
}
