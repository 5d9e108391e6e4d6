/** Text is always quoted. A spreadsheet would run some of it as a formula even so, which an apostrophe prevents. */
function toCell(cell: string | number): string {
  if (typeof cell === 'number') return String(cell);
  const text = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(cell) ? `'${cell}` : cell;
  return `"${text.replaceAll('"', '""')}"`;
}

export type CsvRows = readonly (readonly (string | number)[])[];

export const toCsv = (rows: CsvRows): string => rows.map((row) => `${row.map(toCell).join(',')}\r\n`).join('');
