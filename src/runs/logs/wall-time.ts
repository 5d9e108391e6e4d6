/** Rounded to microseconds, so that whole milliseconds come back whole. */
export const toMilliseconds = (seconds: number): number => Math.round(seconds * 1e6) / 1e3;
