import Papa from 'papaparse';

/** Text that a spreadsheet would run as a formula, even in quotes. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

export type CsvRows = readonly (readonly (string | number)[])[];

export function toCsv(rows: CsvRows): string {
  const quotes = (cell: unknown): boolean => typeof cell === 'string';
  return rows.length === 0 ? '' : `${Papa.unparse([...rows], { quotes, escapeFormulae: FORMULA })}\r\n`;
}
