import { formatError } from '../../core/checks/index.js';
import { snapshotEngine } from '../../core/engine/index.js';
import { RowTable, type RowTableOptions, type TableFindings } from '../../formats/tables/rows/index.js';
import { TableRows, type OpenPart } from '../../node/data/table-rows.js';
import { columnListReader, profileStatistic, type ColumnType, type Profile } from '../../statistics/index.js';
import { inputName } from '../input.js';
import { settledRows, settleTable, type SurveyedTable } from '../table-survey.js';
import type { Job } from '../threads/job.js';
import { readInPieces, type ThreadOptions } from '../threads/read-in-pieces.js';
import { Total } from '../threads/total.js';

interface PieceProfile {
  readonly findings: TableFindings;
  readonly profile: Profile | undefined;
}

/** With no findings, it goes by the first values of the columns, which mostly saves a pass. */
export const profileJob: Job<SurveyedTable | { options: RowTableOptions }, PieceProfile> = {
  name: 'profile',
  async run(piece, known, onBytes) {
    const isSettled = 'findings' in known;
    const rows = isSettled ? settledRows(piece, known, onBytes) : new TableRows(piece, known.options, onBytes);
    function typeOf(name: string): ColumnType | undefined {
      const reader = rows.table.knownReader(name);
      return reader?.declared ?? (reader?.hasOtherCategories ? 'category' : undefined);
    }
    const engine = snapshotEngine({ ...profileStatistic(), reader: columnListReader(typeOf) }, { nonFinite: 'skip' });
    let hasRows = false;
    for await (const block of isSettled ? rows.blocks() : rows.likelyBlocks()) hasRows = engine.addValue(block);
    return { findings: rows.table.findings(), profile: hasRows ? (engine.output() as Profile) : undefined };
  },
};

/** The profile of a table that has rows. Infinite values are left out, and counted as `skipped`. */
export async function readProfile(
  parts: readonly OpenPart[],
  options: RowTableOptions & ThreadOptions,
): Promise<Profile> {
  const name = inputName(parts[0].name);
  const profile = await readInPieces(parts, options, async (eachPiece) => {
    const table = new RowTable(options);
    let total = new Total<Profile>();
    let isMisread = false;
    for await (const { findings, profile } of eachPiece(profileJob, { options })) {
      table.absorb(findings);
      isMisread ||= table.isMisread;
      if (!isMisread) total.add(profile);
    }
    const surveyed = settleTable(table, name);
    if (isMisread || table.isMisread) {
      total = new Total();
      for await (const { profile } of eachPiece(profileJob, surveyed)) total.add(profile);
    }
    return total.output();
  });
  if (profile) return profile;
  throw formatError(`${name}: expected a table with rows, got none`);
}
