import type { Command } from 'commander';
import { describe, formatError, listNames, within } from '../../core/checks/index.js';
import { isSnapshotLike } from '../../core/engine/index.js';
import { PAGE_HEAD } from '../../dashboard/server/page-parts.js';
import { compareTables } from '../../drift/whole/compare-tables.js';
import type { TableChange } from '../../drift/whole/types.js';
import { standsFor, type RowOptions } from '../../formats/tables/rows/index.js';
import { terminalWidth } from '../fit-rows.js';
import { checkOneStandardInput, inputName } from '../input.js';
import { note } from '../messages.js';
import { checkPageOutput, isStandardOutput, writePage } from '../page-output.js';
import { relativeNames } from '../report/without-paths.js';
import { addRowFlags } from '../table-flags.js';
import { driftPage } from './drift-page.js';
import { driftJson, driftText } from './drift-report.js';
import { readSides } from './sides.js';

interface DriftFlags extends RowOptions {
  readonly json?: boolean;
  readonly output?: string;
}

const OWN_PAGE = { start: PAGE_HEAD, name: 'a page from drift or report' };

export function addDrift(program: Command): void {
  const command = program
    .command('drift')
    .description('say what changed between two tables, and exit with 2 if anything did')
    .argument('<old>', 'a table, a folder of its parts, a file from profile -o or fit, or - for standard input')
    .argument('<new>', 'the same')
    .option('--json', 'print JSON, with every column')
    .option('-o, --output <file>', 'also write an HTML page with the old beside the new, or - for standard output')
    .action(drift);
  addRowFlags(command);
}

async function drift(older: string, newer: string, { output, ...flags }: DriftFlags): Promise<void> {
  checkOneStandardInput([older, newer]);
  if (output !== undefined) await checkOutput(output, [older, newer]);
  const [before, after] = await readSides([older, newer], flags);
  const found = within(`${inputName(older)} and ${inputName(newer)}`, () => compareTables(before, after));
  checkNames('--columns', flags.columns ?? [], found);
  checkNames('--types', Object.keys(flags.types ?? {}), found);
  const change = flags.columns ? keepColumns(found, flags.columns) : found;
  if (output !== undefined) {
    const names = relativeNames(older === newer ? [older] : [older, newer].map(inputName));
    const sides = [before, after].map((stats, at) => ({
      name: names[at] ?? names[0],
      count: isSnapshotLike(stats) ? stats.count : undefined,
    }));
    const size = writePage(output, driftPage(change, sides));
    if (!isStandardOutput(output)) note(`wrote ${output} (${size})`);
  }
  (isStandardOutput(output) ? process.stderr : process.stdout).write(
    flags.json ? driftJson(change) : driftText(change, terminalWidth()),
  );
  if (change.drifted) process.exitCode = 2;
}

async function checkOutput(output: string, inputs: readonly string[]): Promise<void> {
  await checkPageOutput(output, inputs, OWN_PAGE);
  if (!/\.(jsonl?|[ct]sv|txt|md|npz|parquet)$/i.test(output)) return;
  throw formatError(`${output}: expected the name of an HTML page for -o, such as drift.html; for JSON, use --json`);
}

function checkNames(flag: string, wanted: readonly string[], { added, removed, columns }: TableChange): void {
  const names = [...columns.map(({ name }) => name), ...added, ...removed];
  const unknown = wanted.find((one) => !names.some((name) => standsFor(one, name)));
  if (unknown === undefined) return;
  const known = flag === '--columns' ? 'profile lists them' : `they have ${listNames(names)}`;
  throw formatError(`expected a column of either table for ${flag}, got ${describe(unknown)}; ${known}`);
}

/** A table is read for these alone, but stored statistics have all their columns. */
function keepColumns(change: TableChange, wanted: readonly string[]): TableChange {
  const isKept = (name: string): boolean => wanted.some((one) => standsFor(one, name));
  const [added, removed] = [change.added.filter(isKept), change.removed.filter(isKept)];
  const columns = change.columns.filter(({ name }) => isKept(name));
  return {
    drifted: added.length + removed.length > 0 || columns.some(({ drifted }) => drifted),
    added,
    removed,
    columns,
  };
}
