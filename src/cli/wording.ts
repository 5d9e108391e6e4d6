/** `1 file`, `2 files` */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** `on axis 1`, `on axes 1, 2` */
export const onAxes = (axes: readonly number[]): string => `on ${axes.length > 1 ? 'axes' : 'axis'} ${axes.join(', ')}`;

/** `44 %`. Only none is 0 % and only all is 100 %. */
export function percent(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1 %';
  if (share > 0.999 && share < 1) return '>99.9 %';
  return `${Number((100 * share).toFixed(share < 0.01 || share > 0.99 ? 1 : 0))} %`;
}

/** In UTC, with the time of day only if there is one. */
export const dateText = (date: Date): string =>
  date
    .toISOString()
    .replace(/(T00:00:00)?\.\d+Z$/, '')
    .replace('T', ' ');

const NAMES_LISTED = 40;

/** `a, b and 3 more` */
export function listed(names: readonly string[]): string {
  const rest = names.length > NAMES_LISTED ? ` and ${names.length - NAMES_LISTED} more` : '';
  return names.slice(0, NAMES_LISTED).join(', ') + rest;
}
