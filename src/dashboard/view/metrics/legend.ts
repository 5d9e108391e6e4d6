// How the lines of a chart are gathered, named and told apart.
import { metricForm } from '../../series/index.js';
import type { MetricSource } from '../../recording/updates.js';
import { colourOf, type Board } from '../board.js';
import { groupColour, groupingOf, isAveraged } from '../runs/grouping.js';
import { placesOf } from '../runs/run-columns.js';

/** One row of a chart's legend: a series, or several whose mean is drawn. */
export interface LegendEntry {
  readonly key: string;
  readonly label: string;
  /** The run, or the group. */
  readonly owner: string;
  readonly colour: string;
  readonly dash: readonly number[];
  /** Places in the list of series. */
  readonly members: readonly number[];
}

// Held-out data is always dashed, and training solid or dotted, so that a pattern means the same in every run.
const TRAINING_DASHES = [[], [2, 3], [2, 8], [2, 2, 2, 8]];
const HELD_OUT_DASHES = [
  [6, 4],
  [10, 3, 2, 3],
  [14, 6],
  [10, 3, 2, 3, 2, 3],
];
const LONG_NAME = 28;
const ALL_RUNS = 'all runs';

const formOf = ({ name, phase }: MetricSource): string => JSON.stringify([name, phase]);
const isHeldOut = ({ name, shares }: MetricSource): boolean => !shares && metricForm(name).isHeldOut;

/** Names the line of a run or a group in a chart. */
export const lineKey = (owner: string, { name, phase }: MetricSource): string => JSON.stringify([owner, name, phase]);

/** Long names lose the parts that all of them begin or end with. */
function withoutShared(names: readonly string[], after: RegExp): readonly string[] {
  if (names.length < 2 || names.every(({ length }) => length <= LONG_NAME)) return names;
  const all = names.map((name) => name.split(after));
  const fewest = Math.min(...all.map(({ length }) => length));
  const isShared = (at: number): boolean => all.every((parts) => parts.at(at) === all[0].at(at));
  let [start, end] = [0, 0];
  while (start < fewest - 1 && isShared(start)) start++;
  while (start + end < fewest - 1 && isShared(-1 - end)) end++;
  const [before, behind] = [start, end].map((count) => (count > 0 ? '…' : ''));
  return all.map((parts) => before + parts.slice(start, parts.length - end).join('') + behind);
}

/** Folders go first, and words only if that is not enough. */
function shortNames(names: readonly string[]): Map<string, string> {
  const shorten = (some: readonly string[]): [string, string][] => {
    const short = withoutShared(withoutShared(some, /(?<=[/\\])/), /(?<=[_ -])(?!\d)/);
    return some.map((name, index) => [name, short[index]]);
  };
  const ofAll = new Map(shorten(names));
  // One `baseline` among them must not keep the others long.
  return new Map([...ofAll, ...shorten(names.filter((name) => ofAll.get(name)!.length > LONG_NAME))]);
}

function ownerOf(board: Board, { stream }: MetricSource): string {
  return isAveraged(board) ? (groupingOf(board)?.groupOf.get(stream) ?? ALL_RUNS) : stream;
}

/** Runs come best first, and groups by their value. */
export function inOrder<Row extends { owner: string }>(board: Board, rows: readonly Row[]): Row[] {
  const groups = groupingOf(board)?.names;
  const placeOf = ({ owner }: Row): number => (groups ? groups.indexOf(owner) : (placesOf(board).get(owner) ?? 0));
  return [...rows].sort((a, b) => placeOf(a) - placeOf(b));
}

/** Colours stand for runs or groups, and dashes for forms. With one run or one mean, each form has a colour too. */
export function legendOf(board: Board, sources: readonly MetricSource[]): LegendEntry[] {
  const { palette, colours } = board;
  const entries = new Map<string, { owner: string; of: MetricSource; members: number[] }>();
  sources.forEach((of, index) => {
    const owner = ownerOf(board, of);
    const key = lineKey(owner, of);
    if (!entries.has(key)) entries.set(key, { owner, of, members: [] });
    entries.get(key)!.members.push(index);
  });

  const isGrouped = groupingOf(board) !== undefined;
  // The lines of one stream's shared chart are told apart as the forms of a lone run are.
  const isOwnChart = sources.every(({ shares, stream }) => shares && stream === sources[0].stream);
  const hasOwners = isAveraged(board) ? isGrouped : colours.size > 1 && !isOwnChart;
  const forms = [...new Set([...sources].sort((a, b) => Number(isHeldOut(a)) - Number(isHeldOut(b))).map(formOf))];
  const differs = (field: 'name' | 'phase'): boolean => sources.some((of) => of[field] !== sources[0][field]);
  const [namesDiffer, phasesDiffer] = [differs('name'), differs('phase')];
  const short = shortNames([...new Set([...entries.values()].map(({ owner }) => owner))]);
  const alike = new Map<string, number>();

  return Array.from(entries, ([key, { owner, of, members }]) => {
    const showsOwner = hasOwners && owner !== of.name;
    const parts = [
      showsOwner && short.get(owner),
      (!showsOwner || namesDiffer) && (of.shares?.label ?? of.name),
      phasesDiffer && of.phase,
    ];
    const ofForm = palette.series[forms.indexOf(formOf(of)) % palette.series.length];
    const colour = isGrouped ? groupColour(board, owner) : hasOwners ? colourOf(board, owner) : ofForm;
    const sort = `${isHeldOut(of)} ${owner}`;
    const earlier = hasOwners ? (alike.get(sort) ?? 0) : 0;
    alike.set(sort, earlier + 1);
    const dashes = isHeldOut(of) ? HELD_OUT_DASHES : TRAINING_DASHES;
    return {
      key,
      owner,
      members,
      colour,
      label: parts.filter(Boolean).join(' · '),
      dash: dashes[earlier % dashes.length],
    };
  });
}
