// Prometheus's text format, version 0.0.4.
import { describe, rangeError } from '../../core/checks/index.js';

export type Labels = readonly (readonly [name: string, value: string])[];

/** One line, with the family that it belongs to. */
export interface Sample {
  /** Added to the user's name, it names the family. */
  readonly family: string;
  readonly type: 'gauge' | 'summary' | 'histogram' | 'untyped';
  readonly help: string;
  /** Added to the family's name, as `_count` is. */
  readonly part?: string;
  readonly labels: Labels;
  readonly value: number;
}

const RESERVED_PARTS = {
  gauge: [''],
  untyped: [''],
  summary: ['', '_sum', '_count'],
  histogram: ['', '_sum', '_count', '_bucket'],
};

const legalName = (name: string, illegal: RegExp): string => name.replace(illegal, '_').replace(/^(?=\d|$)/, '_');

const escaped = (text: string): string =>
  text
    .replace(/[\\"]/g, '\\$&')
    .replaceAll('\n', '\\n')
    .replace(/\p{Surrogate}/gu, '\ufffd');

function labelText(labels: Labels): string {
  const given = new Map<string, string>();
  const pairs = labels.map(([name, value]) => {
    const legal = legalName(name, /\W/gu);
    if (legal.startsWith('__')) {
      throw rangeError(
        `expected a label that Prometheus does not reserve, got ${describe(legal)}; start ${describe(name)} with a letter`,
      );
    }
    if (given.has(legal)) {
      throw rangeError(
        `expected different labels, got ${describe(given.get(legal))} and ${describe(name)}; rename one, in labels or groupLabel`,
      );
    }
    given.set(legal, name);
    return `${legal}="${escaped(value)}"`;
  });
  return pairs.length === 0 ? '' : `{${pairs.join(',')}}`;
}

export const numberText = (value: number): string =>
  Math.abs(value) === Infinity ? `${value > 0 ? '+' : '-'}Inf` : String(value);

/** Gathers samples by family, as the format has each family in one piece. */
export class Exposition {
  private readonly families = new Map<string, { type: Sample['type']; lines: string[] }>();
  /** The user's name behind each name that is taken. */
  private readonly owners = new Map<string, string>();
  private readonly series = new Set<string>();

  add(owner: string, { family, type, help, part = '', labels, value }: Sample): void {
    const name = legalName(owner, /[^\w:]/gu) + family;
    for (const reserved of RESERVED_PARTS[type]) this.claim(name + reserved, owner);
    const found = this.families.get(name) ?? { type, lines: [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`] };
    this.families.set(name, found);
    const series = name + part + labelText(labels);
    if (found.type !== type || this.series.has(series)) {
      throw rangeError(
        `expected one ${found.type} for each series, got a clash at ${series}; give each a name of its own`,
      );
    }
    this.series.add(series);
    found.lines.push(`${series} ${numberText(value)}`);
  }

  toString(): string {
    return [...this.families.values()].map(({ lines }) => `${lines.join('\n')}\n`).join('');
  }

  private claim(name: string, owner: string): void {
    const other = this.owners.get(name) ?? owner;
    if (other !== owner) {
      throw rangeError(
        `expected names that stay apart, got ${describe(other)} and ${describe(owner)}, which both give ${name}; rename one`,
      );
    }
    this.owners.set(name, owner);
  }
}
