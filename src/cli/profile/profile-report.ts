import stringWidth from 'string-width';
import { maskValue } from '../../core/checks/index.js';
import { flatQuantiles } from '../../statistics/ranks/quantile.js';
import {
  categoryNames,
  type Categories,
  type NumberColumn,
  type Profile,
  type ProfileColumn,
} from '../../statistics/index.js';
import { findAlike } from '../alike.js';
import { cut, wrap } from '../compare/fit-table.js';
import { fitRows } from '../fit-rows.js';
import { jsonText, type TableRow } from '../summary/text-table.js';
import { counted, dateText, listed, percent } from '../wording.js';

const ROWS_SHOWN = 100;
const TOP_IN_JSON = 10;
const LONGEST_NAME = 24;

type Named<Type> = readonly [name: string, column: Extract<ProfileColumn, { type: Type }>];

const medianOf = ({ distribution }: NumberColumn): number => flatQuantiles(distribution, [0.5])[0][0];

function isConstant(column: ProfileColumn): boolean {
  if (column.type === 'number') return column.moments.min === column.moments.max && column.moments.skipped === 0;
  if (column.type === 'category') return column.categories.distinct === 1;
  return column.type === 'date' && column.earliest.getTime() === column.latest.getTime();
}

const hasAlike = (column: ProfileColumn): boolean =>
  column.type === 'category' &&
  findAlike(column.categories.categories.filter((one) => typeof one === 'string')) !== undefined;

function factsOf(name: string, column: ProfileColumn): object {
  if (column.type === 'number') {
    const { mean, std, min, max, skipped } = column.moments;
    return { mean, std, min, p50: medianOf(column), max, ...(skipped > 0 && { infinite: skipped }) };
  }
  if (column.type === 'category') {
    const { distinct, categories, weights, maxError } = column.categories;
    const top = categories.slice(0, TOP_IN_JSON).map((category, rank) => [maskValue(name, category), weights[rank]]);
    return { distinct, top, ...(maxError > 0 && { maxError }) };
  }
  if (column.type === 'date') return { earliest: column.earliest, latest: column.latest };
  return column.type === 'identifier' ? { distinct: column.distinct } : {};
}

export function profileJson({ count, columns }: Profile): string {
  const described = Object.entries(columns).map(([name, column]) => [
    name,
    {
      type: column.type ?? null,
      missing: column.missing,
      ...factsOf(name, column),
      ...(isConstant(column) && { constant: true }),
    },
  ]);
  return jsonText({ count, columns: Object.fromEntries(described) });
}

/** As many of the heaviest as fit, with their shares of the values that are present. */
function topText(column: string, { categories, weights, count }: Categories, width: number): string {
  const items = categoryNames(categories)
    .slice(0, TOP_IN_JSON)
    .map((name, rank) => `${cut(maskValue(column, name), LONGEST_NAME)} ${percent(weights[rank] / count)}`);
  while (items.length > 1 && stringWidth(items.join(', ')) > width) items.pop();
  return items.join(', ');
}

/** A table for each type of column, and then the columns that no model can use. No line is wider than `width`. */
export function profileText({ count, columns, maxCategories }: Profile, width: number): string {
  const all = Object.entries(columns);
  const distinctText = (distinct: number): string => `${distinct > maxCategories ? '~' : ''}${distinct}`;

  function section<Type extends string>(
    type: Type,
    cellsOf: (column: Named<Type>[1], name: string) => TableRow,
  ): string {
    const own = all.filter((entry): entry is [string, Named<Type>[1]] => entry[1].type === type);
    const rows = own.slice(0, ROWS_SHOWN).map(([name, column]) => ({
      [type]: name,
      missing: columns[name].missing,
      ...cellsOf(column, name),
    }));
    const rest = own.length > ROWS_SHOWN ? wrap(`and ${own.length - ROWS_SHOWN} more; --json has all`, width) : '';
    return own.length > 0 ? fitRows(rows, width) + rest : '';
  }

  function remark(label: string, applies: (column: ProfileColumn) => boolean): string {
    const names = all.filter(([, column]) => applies(column)).map(([name]) => cut(name, LONGEST_NAME));
    return names.length > 0 ? wrap(`${label}: ${listed(names)}`, width) : '';
  }

  const longestName = all.reduce((most, [name, { type }]) => Math.max(most, type === 'category' ? name.length : 0), 8);
  const roomForTop = width - Math.min(longestName, LONGEST_NAME) - '  missing  distinct  '.length;
  return [
    `${counted(count, 'row')}, ${counted(all.length, 'column')}\n`,
    section('number', (column) => {
      const { mean, std, min, max } = column.moments;
      return { mean, std, min, median: medianOf(column), max };
    }),
    section('category', ({ categories }, name) => ({
      distinct: categories.distinct > maxCategories ? distinctText(categories.distinct) : categories.distinct,
      'most frequent': topText(name, categories, roomForTop),
    })),
    section('date', ({ earliest, latest }) => ({ earliest: dateText(earliest), latest: dateText(latest) })),
    section('identifier', ({ distinct }) => ({
      distinct: distinct > maxCategories ? distinctText(distinct) : distinct,
    })),
    remark('constant', isConstant) +
      remark('empty', ({ type }) => type === undefined) +
      remark('categories that differ only in case or a full stop', hasAlike) +
      remark('infinite values, left out above', (column) => column.type === 'number' && column.moments.skipped > 0),
  ]
    .filter(Boolean)
    .join('\n');
}
