// Times are in seconds since 1970, and are written in the reader's zone.
import { linearAxis, type Axis } from './axis.js';
import { formatStep } from './format.js';
import type { Span } from './points.js';

/** What the x axis of a service is called. */
export const TIME_OF_DAY = 'time of day';

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const INTERVALS = [
  ...[0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5],
  ...[1, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
  ...[1, 2, 7, 14, 28, 91, 364].map((days) => days * DAY),
];

const dateOf = (time: number): Date => new Date(Math.round(1000 * time));
const padded = (count: number, digits = 2): string => String(count).padStart(digits, '0');
const dayOf = (date: Date): string => date.toLocaleDateString(undefined, { month: 'short', day: 'numeric' });

/** With as many of the seconds and their decimals as tell times `interval` apart. */
function clockOf(date: Date, interval: number): string {
  const seconds = interval < MINUTE ? `:${padded(date.getSeconds())}` : '';
  const decimals =
    interval < 1 ? `.${padded(date.getMilliseconds(), 3).slice(0, Math.ceil(-Math.log10(interval)))}` : '';
  return `${padded(date.getHours())}:${padded(date.getMinutes())}${seconds}${decimals}`;
}

/** Such as `14:05:09`, after its date unless that is today. */
export function formatTimeOfDay(time: number): string {
  const date = dateOf(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return `${isToday ? '' : `${dayOf(date)} `}${clockOf(date, 1)}`;
}

/** For a file. */
export const isoTime = (time: number): string => dateOf(time).toISOString();

/** A place on the axis of that name. */
export const formatAlong = (axis: string, x: number): string =>
  axis === TIME_OF_DAY ? formatTimeOfDay(x) : formatStep(x);

/** The same in a sentence, such as `step 1,200` or `14:05:09`. */
export const placeAlong = (axis: string, x: number): string =>
  axis === TIME_OF_DAY ? formatTimeOfDay(x) : `${axis} ${formatStep(x)}`;

/** Its ticks are at round times, and those at midnight give the date. */
export function timeOfDayAxis(span: Span): Axis {
  const axis = linearAxis(span[0] < span[1] ? span : [span[0] - 1, span[1] + 1]);
  const [from, to] = axis.span;
  function ticks(count: number): { value: number; label: string }[] {
    // A time is wider than a number.
    const rough = (1.3 * (to - from)) / count;
    const interval = INTERVALS.find((size) => size >= rough) ?? rough;
    const offsetAt = (time: number): number => dateOf(time).getTimezoneOffset() * MINUTE;
    const offset = offsetAt(from);
    const first = Math.ceil((from - offset) / interval);
    return Array.from({ length: Math.floor((to - offset) / interval) - first + 1 }, (_, index) => {
      const local = (first + index) * interval;
      // Summer time may have begun or ended since.
      const value = local + (interval > HOUR ? offsetAt(local + offset) : offset);
      const clock = clockOf(dateOf(value), interval);
      return { value, label: clock === '00:00' ? dayOf(dateOf(value)) : clock };
    });
  }
  return { ...axis, ticks };
}
