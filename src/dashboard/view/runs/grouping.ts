// Which runs are drawn as one, and in what order and colour.
import { compareNames, differingParams, paramOf } from '../../../runs/compare-runs.js';
import type { ParamValue } from '../../../runs/logs/run-details.js';
import type { RunSummary } from '../../../runs/run-summary.js';
import { oncePerBoard, type Board } from '../board.js';

/** The runs by the value of one parameter. */
interface Grouping {
  readonly param: string;
  /** The name of each run's group. */
  readonly groupOf: ReadonlyMap<string, string>;
  /** By value. They are of all runs, so that a group has one colour in every chart and whatever is hidden. */
  readonly names: readonly string[];
}

/** Such as `lr=0.1`, or `no lr` for the runs that lack it. */
export const groupName = (run: Pick<RunSummary, 'params'>, param: string): string =>
  paramOf(run, param) === undefined ? `no ${param}` : `${param}=${paramOf(run, param)}`;

/** Numbers first, also those that a tracker keeps as text, then other text, and last no value. */
export function compareParams(a: ParamValue | undefined, b: ParamValue | undefined): number {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  const [one, other] = [a, b].map((value) => (value === '' ? NaN : Number(value)));
  return Number(Number.isNaN(one)) - Number(Number.isNaN(other)) || one - other || compareNames(String(a), String(b));
}

/** `undefined` unless the view is grouped by a parameter in which the runs differ, as only those have a control. */
export const groupingOf = /* @__PURE__ */ oncePerBoard(({ model, settings, colours }): Grouping | undefined => {
  const param = settings.text('group');
  if (param === undefined) return undefined;
  const runs = Array.from(model.streams, ([run, { params }]) => ({ run, params: Object.fromEntries(params) }));
  if (!differingParams(runs).includes(param)) return undefined;
  runs.sort((a, b) => compareParams(paramOf(a, param), paramOf(b, param)));
  const groupOf = new Map(runs.map((run) => [run.run, groupName(run, param)]));
  const names = [...new Set(runs.filter(({ run }) => colours.has(run)).map(({ run }) => groupOf.get(run)!))];
  return { param, groupOf, names };
});

/** Whether the charts show means of runs in place of the runs. */
export const isAveraged = (board: Board): boolean => board.settings.isOn('mean') || groupingOf(board) !== undefined;

/** The colour of a group's lines. */
export function groupColour(board: Board, group: string): string {
  const { series } = board.palette;
  return series[Math.max(0, groupingOf(board)!.names.indexOf(group)) % series.length];
}
