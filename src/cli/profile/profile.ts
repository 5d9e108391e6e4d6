import type { Command } from 'commander';
import { labelled } from '../../core/engine/index.js';
import type { RowOptions } from '../../formats/tables/rows/index.js';
import { terminalWidth } from '../fit-rows.js';
import { dataParts } from '../input.js';
import { addOutputFlags, newStamp, prepareReport, type OutputFlags } from '../stats-output.js';
import { addRowFlags } from '../table-flags.js';
import { profileJson, profileText } from './profile-report.js';
import { readProfile } from './read-profile.js';

interface ProfileFlags extends RowOptions, Partial<OutputFlags> {
  readonly json?: boolean;
}

export function addProfile(program: Command): void {
  const command = program
    .command('profile')
    .description('describe every column of a table')
    .argument(
      '<file...>',
      'CSV, Parquet or JSON files with the same columns, a folder of them, or - for standard input',
    )
    .option('--json', 'print JSON, with every digit')
    .action(profile);
  addOutputFlags(command, { isRequired: false });
  addRowFlags(command);
}

async function profile(paths: string[], flags: ProfileFlags): Promise<void> {
  const parts = await dataParts(paths, flags.output);
  const finish = await prepareReport(flags);
  const stats = await readProfile(parts, flags);
  const report = flags.json ? profileJson(stats) : profileText(stats, terminalWidth());
  finish(report, () => labelled(stats, {}, newStamp(flags)));
}
