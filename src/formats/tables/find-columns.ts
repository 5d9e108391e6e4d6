import { describe, formatError, listNames } from '../../core/checks/index.js';

/** A name without what people do not tell apart: padding, letter case and the way that accents are stored. */
export const foldName = (name: string): string => name.trim().normalize().toLowerCase();

/** The place of each wanted name among `names`: spelled the same, or else in another letter case. */
export function findColumns(wanted: readonly string[], names: readonly string[]): number[] {
  const places = new Map(names.map((name, column) => [foldName(name), column]));
  const exactPlaces = new Map(names.map((name, column) => [name, column]));
  return wanted.map((name) => {
    const column = exactPlaces.get(name) ?? places.get(foldName(name));
    if (column !== undefined) return column;
    const withComma = names.find((other) => other.includes(',') && foldName(other).startsWith(foldName(name)));
    const hint = withComma ? `; in a command, quote a name with a comma: --columns '${describe(withComma)}'` : '';
    throw formatError(`expected a column ${describe(name)}, got ${listNames(names)}${hint}`);
  });
}
