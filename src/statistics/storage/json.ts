import {
  describe,
  formatError,
  syntaxReason,
  isObject,
  mapFields,
  typeError,
  within,
} from '../../core/checks/index.js';
import { fromPlaceholder } from '../../core/engine/index.js';
import type { AnySnapshot, AnyStats, Stats, StatsLike } from '../registry.js';
import { checksumOf } from './checksum.js';
import { checkEnvelope, envelopeContent, ENVELOPE } from './envelope.js';
import { checkFitsJson, checkListLengths } from './json-limits.js';
import { fromStored, toStored, type StoredSnapshot } from './stored.js';

/** The numbers that JSON cannot hold, which are written as these strings. */
const SPELLED_OUT = ['NaN', 'Infinity', '-Infinity', '-0'];

function spell(value: number): number | string {
  if (Object.is(value, -0)) return '-0';
  return Number.isFinite(value) ? value : String(value);
}

function toJson({ header, fields }: StoredSnapshot): unknown {
  return { ...header, fields: mapFields(fields, (values) => Array.from(values, spell)) };
}

function readField(json: unknown): Float64Array {
  if (!Array.isArray(json)) throw formatError(`expected a list of numbers, got ${describe(json)}`);
  return Float64Array.from(json, (value: unknown) => {
    if (typeof value === 'number' || SPELLED_OUT.includes(value as string)) return Number(value);
    throw formatError(`expected a number, or one of the strings ${SPELLED_OUT.join(', ')}, got ${describe(value)}`);
  });
}

function fromJson(json: unknown): AnySnapshot {
  if (!isObject(json) || !isObject(json.fields))
    throw formatError(`expected a snapshot with "fields", got ${describe(json)}`);
  return fromStored({ header: json, fields: mapFields(json.fields, readField) });
}

/**
 * Writes a snapshot of any kind, or a record of them, as versioned JSON. Every bit survives, NaN, Infinity and the
 * origin too, so a run that is resumed from it goes on as if it had never stopped.
 *
 * @throws `RangeError` for statistics of over 448 MiB as text, which `.npz` can hold.
 *
 * @example
 * ```ts
 * import { moments, parseStats, serializeStats, type Moments } from 'rxjs-metrics';
 *
 * const text = serializeStats(moments([1, 2, 6], { featureAxis: null }));
 * console.log(parseStats<Moments<number>>(text).mean); // → 3
 * ```
 */
export function serializeStats<S extends StatsLike<S>>(stats: S): string {
  return within('serializeStats', () => {
    const stored = new Map<string | undefined, StoredSnapshot>();
    envelopeContent(stats, (snapshot, key) => stored.set(key, toStored(snapshot)));
    checkFitsJson([...stored.values()].flatMap(({ fields }) => Object.values(fields)));
    const content = envelopeContent(stats, (_, key) => toJson(stored.get(key)!));
    return JSON.stringify({ ...ENVELOPE, checksum: checksumOf(content), ...content });
  });
}

/**
 * Reads what `serializeStats` wrote, in this or any earlier release. The text may have been reformatted. Name the
 * type that you expect, as in `parseStats<Moments<number>>(text)`; calls that take statistics check the kind.
 *
 * @throws `FormatError` for text that is cut off, has been edited, or comes from a newer release.
 */
export function parseStats<S extends StatsLike<S> = Stats>(text: string): S {
  return within('parseStats', () => parseStatsText(text) as S);
}

/** `parseStats` for a caller that names the place of an error itself. */
export function parseStatsText(text: string): AnyStats {
  const { checksum, snapshot, record } = readEnvelope(text);
  if (snapshot === undefined && !isObject(record))
    throw formatError('expected a "snapshot" or a "record", got neither');
  // A fault in the structure says more than a wrong checksum does, so it is looked for first.
  const stats = snapshot === undefined ? mapFields(record as Record<string, unknown>, fromJson) : fromJson(snapshot);
  const found = checksumOf(snapshot === undefined ? { record } : { snapshot });
  if (found !== checksum) {
    throw formatError(
      `expected the checksum ${describe(checksum)}, got "${found}": the values were changed after they were written; ` +
        'use the original, or make statistics of your own with momentsFrom()',
    );
  }
  return fromPlaceholder(stats);
}

function readEnvelope(text: string): Record<string, unknown> {
  if (typeof text !== 'string') throw typeError(`expected the text that serializeStats wrote, got ${describe(text)}`);
  checkListLengths(text);
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw formatError(`expected whole JSON, got text that is cut off or damaged (${syntaxReason(error)})`);
  }
  return checkEnvelope(json);
}
