import type { VNode } from 'preact';
import { capitalized, formatStep, linearAxis } from '../../series/index.js';
import { describeFault } from '../../statistics/fault-words.js';
import { ROWS_PER_PAGE, type Column, type ListPanel, type ListRow, type Picture } from '../../statistics/panels.js';
import type { Board } from '../board.js';
import { SearchBox } from '../controls.js';
import { Table } from '../table.js';
import { holdsFeature } from './at-hand.js';
import { percent } from './headline.js';
import { valueWithRole, formatRow } from './row-values.js';
import { otherListOf } from './use-picture.js';

/** A list this short needs no search. */
const SHORT_LIST = 8;
/** A longer name may wrap, down to this many characters a line. */
const NARROWEST_NAME = 11;
/** Still longer text asks for room to take two lines, up to this many characters. */
const WIDEST_NAME = 24;

/** The least width of a row's name and remarks, in characters. With less than that, a table wraps its rows instead. */
function roomFor(label: string, ...remarks: (string | undefined)[]): number {
  const halves = [label, ...remarks].map((text = '') => Math.min(text.length / 2, WIDEST_NAME));
  return Math.max(Math.min(label.length, NARROWEST_NAME), ...halves);
}

/** Features may differ in scale by any factor, so each row's picture spans that feature's own range. */
function RangeBar({ columns, values }: { columns: readonly Column[]; values: ListRow['values'] }): VNode | null {
  const of = (role: Column['role']): number => valueWithRole(columns, values, role);
  if (!(of('high') > of('low'))) return null;
  const { toUnit } = linearAxis([of('low'), of('high')]);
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

function Bars({ panel: { columns, longestBar }, values }: { panel: ListPanel; values: ListRow['values'] }): VNode {
  const widthOf = (column: number): string => percent((values[column] as number) / longestBar!);
  return (
    <>
      {columns.map(
        ({ bar }, column) => bar && <span class="rxm-bar" data-side={bar} style={{ width: widthOf(column) }} />,
      )}
    </>
  );
}

interface ListViewProps {
  readonly board: Board;
  /** Names the statistic's settings. */
  readonly id: string;
  readonly panel: ListPanel;
  readonly picture: Picture;
  readonly stepName: string;
}

/** A page of features, classes or pairs. Choosing one shows it in the statistic's other cards. */
export function ListView({ board, id: statistic, panel, picture, stepName }: ListViewProps): VNode {
  const { settings, change, ask } = board;
  const { noun, columns, rows, start, total, isOfFeatures } = panel;
  const id = isOfFeatures ? statistic : otherListOf(statistic);
  const isFollowed =
    picture.features > 1 &&
    picture.panels.some((one) => one.isOfFeature || (one.type === 'matrix' && one.scale === 'count'));
  const isChoosable = (label: string): boolean =>
    isOfFeatures && isFollowed && (ask !== undefined || holdsFeature(picture, label));
  const chosen = isOfFeatures && isFollowed ? picture.feature : undefined;
  // A list of the feature's own, such as that of its categories, starts afresh.
  const other = otherListOf(statistic);
  const hasListOfFeature = picture.panels.some(({ type, isOfFeature }) => type === 'list' && isOfFeature);
  const afresh = hasListOfFeature ? { [`search:${other}`]: undefined, [`start:${other}`]: undefined } : {};
  const nameOf = ({ label, fault, remark, values }: ListRow): VNode => (
    <div style={{ minWidth: `${roomFor(label, fault && describeFault(fault, stepName), remark)}ch` }}>
      {isChoosable(label) ? (
        <button
          type="button"
          aria-pressed={label === chosen}
          onClick={() => change({ ...afresh, [`feature:${id}`]: label })}
        >
          {label}
        </button>
      ) : (
        label
      )}
      {fault && (
        <span class="rxm-flag" data-flag={fault.kind}>
          {' '}
          {describeFault(fault, stepName)}
        </span>
      )}
      {remark && <span class="rxm-remark"> {remark}</span>}
      {!fault && <RangeBar columns={columns} values={values} />}
      <Bars panel={panel} values={values} />
    </div>
  );
  const isShown = (_: unknown, column: number): boolean => !columns[column].isDetail;
  const headings = [
    { text: capitalized(noun) },
    ...columns.filter(isShown).map(({ heading, bar }) => ({
      text: heading,
      sort: isOfFeatures && total > 1 ? heading : undefined,
      extra: bar && columns[0].bar && <span class="rxm-bar" data-side={bar} />,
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
      {(total > SHORT_LIST || settings.text(`search:${id}`) !== undefined) && (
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
          isChosen: total > 1 && row.label === chosen,
          cells: [nameOf(row), ...formatRow(columns, row.values, row.fault?.kind === 'non-finite').filter(isShown)],
        }))}
        sort={settings.text(`sort:${id}`)}
        onSort={(sort) => change({ ...toStart, [`sort:${id}`]: sort })}
      />
    </div>
  );
}
