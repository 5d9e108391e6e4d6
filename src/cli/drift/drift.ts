import type { Command } from 'commander';
import { describe, formatError, within } from '../../core/checks/index.js';
import { compareTables } from '../../drift/whole/compare-tables.js';
import type { TableChange } from '../../drift/whole/types.js';
import { listNames } from '../../formats/list-names.js';
import { standsFor, type RowOptions } from '../../formats/tables/rows/index.js';
import { terminalWidth } from '../fit-rows.js';
import { checkOneStandardInput, inputName } from '../input.js';
import { addRowFlags } from '../table-flags.js';
import { driftJson, driftText } from './drift-report.js';
import { readSides } from './sides.js';

interface DriftFlags extends RowOptions {
  readonly json?: boolean;
}

export function addDrift(program: Command): void {
  const command = program
    .command('drift')
    .description('say what changed between two tables, and exit with 2 if anything did')
    .argument('<old>', 'a table, a folder of its parts, a file from profile -o or fit, or - for standard input')
    .argument('<new>', 'the same')
    .option('--json', 'print JSON, with every column')
    .action(drift);
  addRowFlags(command);
}

async function drift(older: string, newer: string, flags: DriftFlags): Promise<void> {
  checkOneStandardInput([older, newer]);
  const [before, after] = await readSides([older, newer], flags);
  const found = within(`${inputName(older)} and ${inputName(newer)}`, () => compareTables(before, after));
  checkNames('--columns', flags.columns ?? [], found);
  checkNames('--types', Object.keys(flags.types ?? {}), found);
  const change = flags.columns ? keepColumns(found, flags.columns) : found;
  process.stdout.write(flags.json ? driftJson(change) : driftText(change, terminalWidth()));
  if (change.drifted) process.exitCode = 2;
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
