// Statistics that are too large for JSON are refused before the work, which would take gigabytes to find out.
import { formatError, rangeError } from '../../core/checks/index.js';

/** V8 makes no string past 512 MiB, and the length is only estimated. */
const LONGEST_TEXT = 448 << 20;
const LONGEST_NUMBER = 26;
const SAMPLED = 4096;
/** Twice the bins of the largest histogram, and the cells of the largest covariance. */
const LONGEST_LIST = 2 ** 25;

const ADVICE = "use .npz, as with saveStats('stats.npz', stats) or encodeStats(stats, 'npz')";

function estimateLength(values: Float64Array): number {
  // The golden ratio steps through a table of any width evenly.
  const sampled = Array.from(
    { length: SAMPLED },
    (_, step) => values[Math.floor(((step * 0.6180339887) % 1) * values.length)],
  );
  return (sampled.join().length / SAMPLED) * values.length;
}

export function checkFitsJson(fields: readonly Float64Array[]): void {
  const size = fields.reduce((sum, values) => sum + values.length, 0);
  if (size * LONGEST_NUMBER < LONGEST_TEXT) return;
  const length = fields.reduce(
    (sum, values) => sum + (values.length > SAMPLED ? estimateLength(values) : values.join().length),
    0,
  );
  if (length > LONGEST_TEXT)
    throw rangeError(`expected statistics that fit 448 MiB of JSON, got ${size} values; ${ADVICE}`);
}

export function checkListLengths(text: string): void {
  for (let start = text.indexOf('['); start >= 0;) {
    const close = text.indexOf(']', start);
    const end = close < 0 ? text.length : close;
    let commas = 0;
    for (let at = start; end - start > 2 * LONGEST_LIST && at < end && commas <= LONGEST_LIST; at++) {
      if (text.charCodeAt(at) === 0x2c) commas += 1;
    }
    if (commas > LONGEST_LIST)
      throw formatError(`expected at most ${LONGEST_LIST} values in a JSON list, got more; ${ADVICE}`);
    start = text.indexOf('[', end);
  }
}
