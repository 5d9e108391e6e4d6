const withoutPadding = (text: string): string => text.replace(/\.?0*e\+?/, 'e');
const withThousands = (text: string): string =>
  text.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));

/** A value to about four digits; one of up to nine digits before the point keeps them all. */
export function formatValue(value: number): string {
  const size = Math.abs(value);
  if (size === 0 || !Number.isFinite(size)) return String(value);
  if (size < 1e-4 || size >= 1e9) return withoutPadding(value.toExponential(3));
  return size >= 1000 ? formatStep(Math.round(value)) : String(Number(value.toPrecision(4)));
}

/** A value with digits enough to tell it from one that is `spread` away: 1000.25 among values 0.05 apart. */
export function formatWithin(value: number, spread: number): string {
  const size = Math.abs(value);
  if (!(spread > 0 && spread < Infinity && size > 0 && size < Infinity)) return formatValue(value);
  const digits = Math.min(17, Math.floor(Math.log10(size)) - Math.floor(Math.log10(spread)) + 2);
  if (digits <= 4) return formatValue(value);
  if (size < 1e-4 || size >= 1e15) return withoutPadding(value.toExponential(digits - 1));
  return withThousands(String(Number(value.toPrecision(Math.max(digits, Math.floor(Math.log10(size)) + 1)))));
}

/** A share of 1 in per cent, which is never rounded to none or all. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.001) return '< 0.1 %';
  return share > 0.999 && share < 1 ? '> 99.9 %' : `${Number((100 * share).toFixed(1))} %`;
}

/** A step or a count in full, with its thousands marked. */
export function formatStep(step: number): string {
  return withThousands(String(Number.isInteger(step) ? step : Number(step.toPrecision(10))));
}

/** The shortest label that tells ticks `interval` apart, on an axis whose values reach `size`. */
export function formatTick(value: number, interval: number, size: number): string {
  if (value === 0) return '0';
  const magnitude = (of: number): number => Math.floor(Math.log10(Math.abs(of)) + 1e-9);
  const digits = Math.min(17, Math.max(1, magnitude(value) - magnitude(interval) + 1));
  if (size < 1e-3 || size >= 1e9) return withoutPadding(value.toExponential(digits - 1));
  const [unit, suffix] =
    size >= 1e6 && interval >= 1e4 ? [1e6, 'M'] : size >= 1e3 && interval >= 100 ? [1e3, 'k'] : [1, ''];
  return Math.abs(value) < unit && unit === 1e3
    ? String(value)
    : `${Number((value / unit).toPrecision(digits))}${suffix}`;
}

/** Such as "1 run" or "1,200 classes". */
export function countOf(count: number, noun: string): string {
  const plural = noun.endsWith('s') ? `${noun}es` : `${noun.replace(/(?<![aeiou])y$/, 'ie')}s`;
  return `${formatStep(count)} ${count === 1 ? noun : plural}`;
}

/** A word as a heading. */
export const capitalized = (word: string): string => word[0].toUpperCase() + word.slice(1);
