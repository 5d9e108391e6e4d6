import type { ComponentChildren, VNode } from 'preact';
import type { Finding } from '../../../training/finding.js';
import type { Board } from '../board.js';
import { areServices } from '../services.js';
import { findingKey } from './chosen-finding.js';

/** Such as "dead units". */
export const problemName = ({ problem }: Finding): string =>
  problem === 'non-finite' ? problem : problem.replaceAll('-', ' ');

/** Whether training is over with it, rather than worse than it could be. */
export const isFatal = ({ problem }: Finding): boolean => problem === 'diverged' || problem === 'non-finite';

interface FindingButtonProps {
  readonly board: Board;
  readonly run: string;
  readonly finding: Finding;
  readonly children: ComponentChildren;
}

/** Chooses a finding, and undoes whatever would keep its card or its step out of sight. */
export function FindingButton({ board, run, finding, children }: FindingButtonProps): VNode {
  const { settings, change } = board;
  const key = findingKey(run, finding);
  const isChosen = board.finding?.key === key;
  function choose(): void {
    const hide = settings.list('hide').filter((name) => name !== run);
    const x = areServices(board.model, [{ stream: run }]) ? 'index' : undefined;
    const inSight = settings.without('closed').without('zoom').with({ hide, filter: undefined, x });
    change(isChosen ? { finding: undefined } : inSight.with({ finding: key }));
  }
  return (
    <button type="button" class="rxm-finding" aria-pressed={isChosen} title={finding.message} onClick={choose}>
      {children}
    </button>
  );
}
