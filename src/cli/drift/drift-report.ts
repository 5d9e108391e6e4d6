import { isSecretName, maskText } from '../../core/checks/index.js';
import type { ColumnChange, TableChange } from '../../drift/whole/types.js';
import { categoryNames } from '../../statistics/index.js';
import { cut, wrap } from '../compare/fit-table.js';
import { jsonText, numberText } from '../summary/text-table.js';
import { counted, listed, percent } from '../wording.js';

const COLUMNS_SHOWN = 100;
const LONGEST_NAME = 40;

const QUANTILES = { p10: '10th percentile', p50: 'median', p90: '90th percentile' } as const;

function shapeInWords({ before, after }: ColumnChange): string {
  const moveOf = (name: keyof typeof QUANTILES): number => Math.abs(after[name]! - before[name]!);
  // The median tells it alone, unless a tail has moved far more.
  const tails = (['p10', 'p90'] as const).filter((name) => moveOf(name) > 2 * moveOf('p50'));
  const moved = [...(moveOf('p50') > 0 ? ['p50' as const] : []), ...tails];
  const words = moved.map((name) => `${QUANTILES[name]} ${numberText(before[name]!)} → ${numberText(after[name]!)}`);
  return words.join(', ') || 'the shape has changed, with the same median and tails';
}

/** Whether its values are identifiers or secrets. With few rows, one side may have taken them for categories. */
export const isConfidential = ({ name, before, after }: ColumnChange): boolean =>
  [before.type, after.type].some((type) => type === 'identifier' || (type === 'category' && isSecretName(name)));

function sharesInWords(change: ColumnChange): string {
  if (isConfidential(change)) return 'the shares of its values have changed';
  const { shares } = change;
  const names = categoryNames(shares.map(({ category }) => category)).map(maskText);
  const words = shares.map(
    ({ before, after }, at) => `${cut(names[at], LONGEST_NAME)} ${percent(before)} → ${percent(after)}`,
  );
  return words.join(', ') || 'the shares of rare values have changed';
}

export function inWords(change: ColumnChange): string {
  const { cause, before, after } = change;
  const fromTo = (name: 'mean' | 'std' | 'missing', text: (value: number) => string): string =>
    `${name} ${text(before[name] ?? NaN)} → ${text(after[name] ?? NaN)}`;
  if (cause === 'type') return `type ${before.type} → ${after.type}`;
  if (cause === 'missing') return fromTo('missing', percent);
  if (change.type === 'vector') return `moved by a Mahalanobis distance of ${numberText(change.distance)}`;
  if (cause === 'mean' || cause === 'non-finite') return fromTo('mean', numberText);
  if (cause === 'spread') return fromTo('std', numberText);
  // Of the few values of a number, a median that has moved says more than their shares.
  const hasMoved = change.type === 'number' && before.p50 !== after.p50;
  const values = cause === 'shape' || hasMoved ? shapeInWords(change) : sharesInWords(change);
  const missingMove = Math.abs((after.missing ?? 0) - (before.missing ?? 0));
  return missingMove >= 0.05 ? `${values}, ${fromTo('missing', percent)}` : values;
}

/** Of the columns that both sides have. */
export function verdictOn({ added, removed, columns }: TableChange): string {
  const drifted = columns.filter((column) => column.drifted).length;
  if (columns.length === 0) return 'no column has the same name in both';
  if (drifted > 0) return `${drifted} of ${counted(columns.length, 'column')} changed`;
  return `no drift in ${counted(columns.length, added.length + removed.length > 0 ? 'shared column' : 'column')}`;
}

export function driftText(change: TableChange, width: number): string {
  const { added, removed, columns } = change;
  const drifted = columns.filter((column) => column.drifted);
  const heading = `${verdictOn(change)}${drifted.length > 0 ? ', the largest change first' : ''}`;
  const names = (list: readonly string[]): string => listed(list.map((name) => cut(name, LONGEST_NAME)));
  const lines = [
    ...drifted.slice(0, COLUMNS_SHOWN).map((column) => `${cut(column.name, LONGEST_NAME)}: ${inWords(column)}`),
    drifted.length > COLUMNS_SHOWN && `and ${drifted.length - COLUMNS_SHOWN} more; --json has all`,
    added.length > 0 && `added: ${names(added)}`,
    removed.length > 0 && `removed: ${names(removed)}`,
  ].filter((line) => line !== false);
  const indented = (line: string): string => wrap(line, width - 2).replace(/\n(?!$)/g, '\n  ');
  return [wrap(heading, width), lines.map(indented).join('')].filter(Boolean).join('\n');
}

export function driftJson({ drifted, added, removed, columns }: TableChange): string {
  const described = columns.map((column) => {
    const { name, type = null, distance, pValue, cause } = column;
    return [
      name,
      { type, drifted: column.drifted, distance, pValue, ...(cause && { cause, change: inWords(column) }) },
    ];
  });
  return jsonText({ drifted, added, removed, columns: Object.fromEntries(described) });
}
