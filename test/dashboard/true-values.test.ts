// What the page says beside a step is checked against the plain lists of points that the runs were made from.
import fc from 'fast-check';
import Papa from 'papaparse';
import { toChildArray, type VNode } from 'preact';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { answer } from '../../src/dashboard/recording/answer.js';
import { Follower } from '../../src/dashboard/recording/follow.js';
import { Recording } from '../../src/dashboard/recording/recording.js';
import type { Update } from '../../src/dashboard/recording/updates.js';
import { fromWire, toWire } from '../../src/dashboard/recording/wire.js';
import { PageRing, type Span } from '../../src/dashboard/series/index.js';
import { reportLines } from '../../src/dashboard/server/report-lines.js';
import type { Board } from '../../src/dashboard/view/board.js';
import { askDetail, needsDetail } from '../../src/dashboard/view/metrics/detail.js';
import { drawMetric } from '../../src/dashboard/view/metrics/draw-metric.js';
import { metricCsv } from '../../src/dashboard/view/metrics/metric-csv.js';
import { Model } from '../../src/dashboard/view/model.js';
import { LIGHT } from '../../src/dashboard/view/palette.js';
import { GroupTable } from '../../src/dashboard/view/runs/group-table.js';
import { resultColumns } from '../../src/dashboard/view/runs/run-columns.js';
import { listRuns } from '../../src/dashboard/view/runs/run-list.js';
import { Settings } from '../../src/dashboard/view/settings.js';

type Point = [step: number, value: number];
interface Run {
  name: string;
  group: string;
  /** As they were logged, and as a restart has left them. */
  logged: Point[];
  points: Point[];
}

const aRun = fc.record({
  lr: fc.constantFrom(0.1, 0.01),
  first: fc.constantFrom(0, 0, 1, 777),
  every: fc.constantFrom(1, 1, 1, 3, 10),
  length: fc.oneof(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 2100, max: 7000 })),
  /** Shares of its length. */
  spikeAt: fc.nat(100),
  nanFrom: fc.option(fc.nat(100), { freq: 2 }),
  nanEvery: fc.constantFrom(1, 50),
  resumeAt: fc.option(fc.nat(99), { freq: 2 }),
});

const aCase = fc.record({
  runs: fc.array(aRun, { minLength: 2, maxLength: 6 }),
  isGrouped: fc.boolean(),
  smoothing: fc.constantFrom(0, 0.6, 0.95),
  zoom: fc.option(fc.tuple(fc.nat(3000), fc.constantFrom(3, 40, 900, 5000)), { freq: 3 }),
  cursors: fc.array(fc.nat(1000), { minLength: 6, maxLength: 6 }),
  /** The points that the recording keeps whole, and the bytes of a report's lines. */
  budget: fc.constantFrom(1e6, 1e6, 4096),
  reportBytes: fc.constantFrom(8e6, 60_000),
});
type Case = typeof aCase extends fc.Arbitrary<infer Value> ? Value : never;

function runOf({ lr, first, every, length, spikeAt, nanFrom, nanEvery, resumeAt }: Case['runs'][0], run: number): Run {
  const indexAt = (share: number) => Math.floor((share * length) / 100);
  function pointAt(index: number, sitting: number): Point {
    const isNaN = nanFrom !== null && index >= indexAt(nanFrom) && index % nanEvery === 0;
    const value = index === indexAt(spikeAt) ? 40 + run : 2 + Math.sin(index * index + run + sitting);
    return [first + every * index, isNaN ? NaN : value];
  }
  const sitting = (from: number, to: number, count: number) =>
    Array.from({ length: to - from }, (_, index) => pointAt(from + index, count));
  const earlier = sitting(0, length, 0);
  const from = resumeAt === null || indexAt(resumeAt) >= length - 1 ? length : indexAt(resumeAt);
  const later = from < length ? sitting(from, from + Math.ceil(length / 5), 1) : [];
  const points = [...earlier.slice(0, from), ...later];
  return { name: `run-${run}`, group: `lr=${run < 2 ? [0.1, 0.01][run] : lr}`, logged: [...earlier, ...later], points };
}

function boardsOf(runs: Run[], { isGrouped, smoothing, budget, reportBytes }: Case): Board[] {
  const params = Object.fromEntries(runs.map(({ name, group }) => [name, { lr: Number(group.slice(3)) }]));
  const recording = new Recording({ params, ring: new PageRing(budget) });
  for (const { name, logged } of runs) {
    logged.forEach(([step, loss], index) => recording.stream(name).add({ step, loss }, index));
  }
  const live = [...new Follower(recording).changes()];
  const lineOf = reportLines(recording, live, reportBytes);
  const report = live.map((update) => (update.type === 'series' ? lineOf(update) : update));
  return [live, report].map((updates) => {
    const model = new Model();
    for (const update of fromWire<Update[]>(toWire(updates))) model.apply(update);
    return {
      model,
      settings: new Settings(`smoothing=${smoothing}${isGrouped ? '&group=lr' : ''}`),
      palette: LIGHT,
      colours: new Map(runs.map(({ name }, place) => [name, place])),
      ask: updates === live ? async (question: unknown) => answer(recording, question) : undefined,
    } as unknown as Board;
  });
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
function meanAndStd(all: number[]) {
  const values = all.filter(Number.isFinite);
  const mean = sum(values) / values.length;
  const std =
    values.length > 1 ? Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1)) : NaN;
  return { mean, std, count: values.length };
}

function indexAtOrAfter({ points }: Run, step: number) {
  const every = points.length > 1 ? points[1][0] - points[0][0] : 1;
  return Math.ceil((step - points[0][0]) / every);
}

function groupAt(runs: Run[], step: number) {
  const reached = runs.filter(({ points }) => points[0][0] <= step && points.at(-1)![0] >= step);
  const values = reached.map((run) => {
    const [[from, before] = [NaN, NaN], [to, after]] = [-1, 0].map((by) => run.points[indexAtOrAfter(run, step) + by]);
    return {
      value: to === step ? after : before + ((after - before) * (step - from)) / (to - from),
      isLogged: to === step,
    };
  });
  const interpolated = values.filter(({ value, isLogged }) => !isLogged && Number.isFinite(value)).length;
  return { ...meanAndStd(values.map(({ value }) => value)), interpolated, runs: reached.length };
}

const numberOf = (text: string) => Number(text.replaceAll(',', ''));
/** The page shows four digits or more, and a file all. */
function assertShown(shown: number, value: number, what: string, precision = 5.1e-4) {
  const isClose = Object.is(shown, value) || Math.abs(shown - value) <= precision * Math.abs(value) + 1e-12;
  assert.ok(isClose, `${what}: shows ${shown} for ${value}`);
}
function assertMeanAndStd(text: string, { mean, std }: { mean: number; std: number }) {
  const [shownMean, shownStd = NaN] = text.split(' ± ').map(numberOf);
  assertShown(shownMean, mean, text);
  assertShown(shownStd, std, text);
}

const seen = { exact: 0, range: 0, interpolated: 0, smoothed: 0, wholeFile: 0, thinnedFile: 0 };

function checkGroupRow(runs: Run[], cells: readonly string[], mayBeRange: boolean) {
  const [group, text] = cells;
  const truth = groupAt(
    runs.filter((run) => run.group === group),
    numberOf(cells.at(-1)!),
  );
  const [fewest, most = fewest] = cells.at(-2)!.split(' of ')[0].split(' to ').map(numberOf);
  assert.ok(truth.count >= fewest && truth.count <= most, `${cells} for ${truth.count} runs`);
  if (text.includes(' to ')) {
    const [low, high] = text.split(' to ').map(numberOf);
    assert.ok(mayBeRange, `${cells} is a range, though the values are held`);
    assert.ok(
      truth.count === 0 || (truth.mean >= low * 0.999 && truth.mean <= high * 1.001),
      `${cells} for ${truth.mean}`,
    );
    return seen.range++;
  }
  assert.is(text.startsWith('≈'), truth.interpolated > 0, String(cells));
  assertMeanAndStd(text.replace('≈ ', ''), truth);
  return truth.interpolated > 0 ? seen.interpolated++ : seen.exact++;
}

function checkRunRow(runs: Run[], cells: readonly string[]) {
  const run = runs.find(({ name }) => name === cells[0])!;
  const step = numberOf(cells.at(-1)!);
  const [loggedAt, value] = run.points[indexAtOrAfter(run, step)];
  assert.is(loggedAt, step);
  assertShown(numberOf(cells[1]), value, String(cells));
}

/** The mean of the finite values so far, each weighing `decay` times the next. */
function checkSmoothed(run: Run, cells: readonly string[], decay: number) {
  const values = run.points.slice(0, indexAtOrAfter(run, numberOf(cells.at(-1)!)) + 1).map(([, value]) => value);
  if (values.some(Number.isNaN)) return;
  const weights = values.map((_, index) => decay ** (values.length - 1 - index));
  assertShown(
    numberOf(cells[2]),
    sum(values.map((value, at) => value * weights[at])) / sum(weights),
    String(cells),
    1e-3,
  );
  seen.smoothed++;
}

async function checkReadout(board: Board, runs: Run[], zoom: Span | undefined, given: Case) {
  const { model, ask } = board;
  const series = model.metrics.get('loss')!;
  const detail =
    ask && needsDetail(model, series, 'step', zoom) ? await askDetail(ask, model, series, 'step', zoom) : undefined;
  const { scene, curves } = drawMetric(board, series, detail, { title: 'loss', zoom, isLog: false });
  const [from, to] = zoom ?? scene.span;
  const highest = scene.spiky!.map(({ x, y }) => x[y.indexOf(Math.max(...y.filter(Number.isFinite)))] ?? from);
  const cursors = [...given.cursors.map((share) => from + ((to - from) * share) / 1000), ...highest];
  for (const x of [undefined, ...cursors.filter((at) => at >= from && at <= to)]) {
    const first = scene.read(x === undefined ? undefined : { x });
    const refined = (await first.refine?.()) ?? first;
    for (const readout of new Set([first, refined])) {
      assert.ok('rows' in readout && readout.rows.length === (given.isGrouped ? 2 : runs.length));
      const isHeld = given.budget === 1e6 && (ask !== undefined || given.reportBytes === 8e6);
      for (const { cells } of readout.rows) {
        if (given.isGrouped) checkGroupRow(runs, cells, readout !== refined || !isHeld);
        else checkRunRow(runs, cells);
        if (given.isGrouped || readout.headings[2] !== 'Smoothed') continue;
        const { decay } = curves.find(({ of }) => of.stream === cells[0])!;
        checkSmoothed(
          runs.find(({ name }) => name === cells[0])!,
          cells,
          decay,
        );
      }
    }
  }
}

async function checkCsv(board: Board, runs: Run[], zoom: Span | undefined, isGrouped: boolean) {
  const { parts, isPartial } = await metricCsv(board, board.model.metrics.get('loss')!, zoom);
  const text = await new Blob([...parts]).text();
  const rows = Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true }).data;
  const isInView = ([step]: Point) => zoom === undefined || (step >= zoom[0] && step <= zoom[1]);
  const ownerOf = (run: Run) => (isGrouped ? run.group : run.name);
  const logged = new Set(runs.flatMap((run) => run.points.filter(isInView).map(([step]) => `${ownerOf(run)} ${step}`)));
  for (const row of rows) {
    const owner = row.group ?? row.stream;
    assert.ok(logged.has(`${owner} ${row.step}`));
    const truth = groupAt(
      runs.filter((run) => ownerOf(run) === owner),
      Number(row.step),
    );
    assertShown(Number(row.mean ?? row.value), truth.mean, `${owner} ${row.step}`, isGrouped ? 1e-12 : 0);
    if (!isGrouped) continue;
    assertShown(Number(row.std), truth.std, `${owner} ${row.step}`, 1e-9);
    assert.ok(Number(row.runs) === truth.count && Number(row['runs interpolated'] ?? 0) === truth.interpolated);
  }
  if (!isPartial) assert.is(rows.length, logged.size);
  seen[isPartial ? 'thinnedFile' : 'wholeFile'] += rows.length;
}

const textOf = (node: unknown): string =>
  toChildArray(node as VNode)
    .map((child) => (typeof child === 'object' ? textOf(child.props.children) : child))
    .join('');

function checkTables(board: Board, runs: Run[]) {
  const ranking = { metric: 'loss', mode: 'min' } as const;
  const bestOf = ({ points }: Run) =>
    points.reduce((best, point) => (point[1] < best[1] ? point : best), [NaN, Infinity] as Point);
  const listed = listRuns(board);
  for (const [place, run] of runs.entries()) {
    const [best, step, last] = resultColumns(board, ranking).map(({ cellOf }) =>
      numberOf(textOf(cellOf(listed[place]))),
    );
    assertShown(step, bestOf(run)[0], run.name, 0);
    assertShown(best, Number.isFinite(bestOf(run)[1]) ? bestOf(run)[1] : NaN, run.name);
    assertShown(last, run.points.at(-1)![1], run.name);
  }
  if (board.settings.text('group') === undefined) return;
  const [table] = toChildArray(
    GroupTable({ board, runs: listed, param: 'lr', ranking })!.props.children,
  ) as VNode<any>[];
  for (const { key, cells } of table.props.rows) {
    const members = runs.filter(({ group }) => group === key);
    const [best, last] = cells.slice(2, 4).map((cell: string) => cell.split(' (')[0]);
    assertMeanAndStd(best, meanAndStd(members.map((run) => bestOf(run)[1])));
    assertMeanAndStd(last, meanAndStd(members.map(({ points }) => points.at(-1)![1])));
  }
}

test("a value beside a step is the runs' value there or a range around it, in the readout, the tables and the CSV", async () => {
  const property = fc.asyncProperty(aCase, async (given) => {
    const runs = given.runs.map(runOf);
    const zoom: Span | undefined = given.zoom ? [given.zoom[0], given.zoom[0] + given.zoom[1]] : undefined;
    for (const board of boardsOf(runs, given)) {
      await checkReadout(board, runs, zoom, given);
      await checkCsv(board, runs, zoom, given.isGrouped);
      checkTables(board, runs);
    }
  });
  await fc.assert(property, { seed: 29, numRuns: 30, endOnFailure: true, includeErrorInReport: true });
  for (const [kind, count] of Object.entries(seen)) assert.ok(count > 0, `no case had anything ${kind}`);
});

test.run();
