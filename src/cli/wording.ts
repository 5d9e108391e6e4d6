/** `1 file`, `2 files` */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** `on axis 1`, `on axes 1, 2` */
export const onAxes = (axes: readonly number[]): string => `on ${axes.length > 1 ? 'axes' : 'axis'} ${axes.join(', ')}`;
