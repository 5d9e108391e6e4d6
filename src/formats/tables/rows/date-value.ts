export type DateOrder = 'day-first' | 'month-first';

const DAY = /(\d{1,4}|[a-z]{3,9})([-/. ]) ?(\d\d?|[a-z]{3,9}),?\2 ?(\d{1,4})/.source;
const TIME = /(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([AP]M)? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?/.source;
const DATE = /* @__PURE__ */ new RegExp(`^${DAY}(?:${TIME})?$`, 'i');
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const MINUTE = 60_000;

const isName = (part: string): boolean => part > '9999';

const monthOf = (part: string): number =>
  isName(part) ? MONTHS.findIndex((name) => name.startsWith(part.toLowerCase())) + 1 : Number(part);

/**
 * The time in ms that a cell spells, or NaN. `order` decides only where day and month are both numbers before the
 * year, with `/` or `-` between them. A time with no zone is UTC, so that every machine reads the same.
 */
export function dateValue(cell: string, order: DateOrder): number {
  const parts = DATE.exec(cell);
  if (!parts) return NaN;
  const [, first, separator, second, third] = parts;
  const hasName = isName(first) || isName(second);
  if (separator === ' ' && !hasName) return NaN;
  if (first.length === 4 && !isName(first)) return dayValue(Number(first), second, third) + timeValue(parts);
  // "1.2.30" is rather a version, and "10-11-12" a code.
  if (third.length !== 4 && !(third.length === 2 && (hasName || separator === '/'))) return NaN;
  // POSIX's rule for a year of two digits.
  const year = Number(third) + (third.length === 4 ? 0 : third < '69' ? 2000 : 1900);
  const isDayFirst = hasName ? isName(second) : separator === '.' || order === 'day-first';
  return (isDayFirst ? dayValue(year, second, first) : dayValue(year, first, second)) + timeValue(parts);
}

function dayValue(year: number, monthPart: string, dayPart: string): number {
  const month = monthOf(monthPart);
  const day = Number(dayPart);
  if (year < 100 || month < 1 || month > 12 || day < 1 || dayPart.length > 2) return NaN;
  const time = Date.UTC(year, month - 1, day);
  return day <= 28 || time < Date.UTC(year, month) ? time : NaN;
}

function timeValue(parts: RegExpExecArray): number {
  if (parts[5] === undefined) return 0;
  const [, , , , , hours, minutes, seconds = '0', fraction = '', half, zoneHours = '0', zoneMinutes = '0'] = parts;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  if (hour > 24 || Number(minutes) > 59 || Number(seconds) > 60) return NaN;
  const zone = Number(zoneHours) * 60 + Number(zoneMinutes) * (zoneHours.startsWith('-') ? -1 : 1);
  const milliseconds = Number(seconds) * 1000 + Number(fraction.slice(0, 3).padEnd(3, '0'));
  return (hour * 60 + Number(minutes) - zone) * MINUTE + milliseconds;
}
