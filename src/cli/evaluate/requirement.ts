import { InvalidArgumentError } from 'commander';

/** As `f1>=0.9`. */
export interface Requirement {
  readonly text: string;
  readonly metric: string;
  /** NaN meets none. */
  isMetBy(value: number): boolean;
}

const COMPARISONS: Record<string, (value: number, limit: number) => boolean> = {
  '>=': (value, limit) => value >= limit,
  '<=': (value, limit) => value <= limit,
  '>': (value, limit) => value > limit,
  '<': (value, limit) => value < limit,
};

export function addRequirement(text: string, earlier: readonly Requirement[] = []): Requirement[] {
  const [, metric, sign, limit] = /^\s*(\w+)\s*([<>]=?)\s*(\S+)\s*$/.exec(text) ?? [];
  if (!Number.isFinite(Number(limit))) {
    throw new InvalidArgumentError("Expected a metric, one of >= > <= <, and a number, in quotes: 'f1>=0.9'.");
  }
  return [...earlier, { text, metric, isMetBy: (value) => COMPARISONS[sign](value, Number(limit)) }];
}
