import type { VNode } from 'preact';
import { formatStep, linearAxis } from '../../series/index.js';
import { ROWS_PER_PAGE, type Column, type ListPanel, type ListRow } from '../../statistics/panels.js';
import type { Board } from '../board.js';
import { SearchBox } from '../controls.js';
import { capitalized } from '../metrics/metric-scene.js';
import { Table } from '../table.js';
import { valueWithRole, formatRow } from './row-values.js';

/** A list this short needs no search. */
const SHORT_LIST = 8;
/** A longer name may wrap, down to this many characters a line. */
const NARROWEST_NAME = 11;

/** Features may differ in scale by any factor, so each row's picture spans that feature's own range. */
function RangeBar({ columns, values }: { columns: readonly Column[]; values: ListRow['values'] }): VNode | null {
  const of = (role: Column['role']): number => valueWithRole(columns, values, role);
  if (!(of('high') > of('low'))) return null;
  const { toUnit } = linearAxis([of('low'), of('high')]);
  const percent = (unit: number): string => `${100 * Math.max(0, Math.min(unit, 1))}%`;
  const [from, to] = Number.isNaN(of('std'))
    ? [of('innerLow'), of('innerHigh')]
    : [of('centre') - of('std'), of('centre') + of('std')];
  return (
    <span class="rxm-range">
      <span style={{ left: percent(toUnit(from)), right: percent(1 - toUnit(to)) }} />
      <span style={{ left: percent(toUnit(of('centre'))) }} />
    </span>
  );
}

interface ListViewProps {
  readonly board: Board;
  /** Names the statistic's settings. */
  readonly id: string;
  readonly panel: ListPanel;
  readonly chosen: string | undefined;
  readonly stepName: string;
}

/** A page of features, classes or pairs. Choosing one shows it in the statistic's other cards. */
export function ListView({ board, id, panel, chosen, stepName }: ListViewProps): VNode {
  const { settings, change, ask } = board;
  const { noun, columns, rows, start, total, isChoosable } = panel;
  const nameOf = ({ label, fault, values }: ListRow): VNode => (
    <>
      {isChoosable ? (
        <button
          type="button"
          aria-pressed={label === chosen}
          style={{ minWidth: `${Math.min(label.length, NARROWEST_NAME)}ch` }}
          onClick={() => change({ [`feature:${id}`]: label })}
        >
          {label}
        </button>
      ) : (
        label
      )}
      {fault ? (
        <span class="rxm-flag" data-flag={fault.kind}>
          {' '}
          {fault.kind} from {stepName} {formatStep(fault.step)}
        </span>
      ) : (
        <RangeBar columns={columns} values={values} />
      )}
    </>
  );
  const canAsk = ask !== undefined;
  const headings = [
    { text: capitalized(noun) },
    ...columns.map(({ heading }) => ({
      text: heading,
      sort: canAsk && isChoosable && total > 1 ? heading : undefined,
    })),
  ];
  const toStart = { [`start:${id}`]: undefined };
  const pager = (text: string, to: number, isPossible: boolean): VNode => (
    // A disabled button would lose the focus.
    <button
      type="button"
      aria-disabled={!isPossible}
      onClick={() => isPossible && change({ [`start:${id}`]: to || undefined })}
    >
      {text}
    </button>
  );
  return (
    <div class="rxm-list">
      {canAsk && (total > SHORT_LIST || settings.text(`search:${id}`) !== undefined) && (
        <div class="rxm-tools">
          <SearchBox board={board} setting={`search:${id}`} label="Search by name" alsoChanges={toStart} />
          <span class="rxm-note">
            {total === 0
              ? 'None matches'
              : `${formatStep(start + 1)}–${formatStep(start + rows.length)} of ${formatStep(total)}`}
          </span>
          {total > ROWS_PER_PAGE && pager('Previous', Math.max(0, start - ROWS_PER_PAGE), start > 0)}
          {total > ROWS_PER_PAGE && pager('Next', start + ROWS_PER_PAGE, start + ROWS_PER_PAGE < total)}
        </div>
      )}
      <Table
        label={panel.title}
        headings={headings}
        rows={rows.map((row) => ({
          key: row.label,
          isChosen: isChoosable && total > 1 && row.label === chosen,
          cells: [nameOf(row), ...formatRow(columns, row.values, row.fault?.kind === 'non-finite')],
        }))}
        sort={settings.text(`sort:${id}`)}
        onSort={(sort) => change({ ...toStart, [`sort:${id}`]: sort })}
      />
    </div>
  );
}
