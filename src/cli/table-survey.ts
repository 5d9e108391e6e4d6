// The types of a table's columns follow from all of its cells, so the pieces first say what they have found.
import { RowTable, type RowTableOptions, type TableFindings } from '../formats/tables/rows/index.js';
import { TableRows } from '../node/data/table-rows.js';
import type { Job } from './threads/job.js';
import type { Piece } from './threads/pieces.js';
import type { EachPiece } from './threads/read-in-pieces.js';

/** All that a piece needs to read its rows as the whole table would. */
export interface SurveyedTable {
  readonly options: RowTableOptions;
  readonly findings: TableFindings;
}

export const surveyJob: Job<RowTableOptions, TableFindings> = {
  name: 'survey',
  async run(piece, options, onBytes) {
    const rows = new TableRows(piece, options, onBytes);
    await rows.survey();
    return rows.table.findings();
  },
};

/** Gives a table that has no rows, and is not settled yet. */
export async function surveyTable(eachPiece: EachPiece, options: RowTableOptions): Promise<RowTable> {
  const table = new RowTable(options);
  for await (const findings of eachPiece(surveyJob, options)) table.absorb(findings);
  return table;
}

/** Fixes the types of a table that has absorbed all of its pieces. `name` is that of its first file. */
export function settleTable(table: RowTable, name: string): SurveyedTable {
  const findings = table.findings();
  table.settle(name);
  return { options: table.options, findings };
}

export function settledRows(piece: Piece, table: SurveyedTable, onBytes?: (done: number) => void): TableRows {
  const rows = new TableRows(piece, table.options, onBytes);
  rows.table.absorb(table.findings);
  rows.table.settle();
  return rows;
}
