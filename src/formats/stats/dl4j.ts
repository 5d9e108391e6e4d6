// What DL4J's NormalizerSerializer stores, alone or as normalizer.bin in a model's zip file.
import { describe, formatError, typeError, within, withinKey } from '../../core/checks/index.js';
import { expectKind, flatValues, snapshotsIn } from '../../core/engine/index.js';
import type { Moments } from '../../statistics/index.js';
import type { Float64NdArray } from '../../core/tensor/index.js';
import { concatBytes, hasSignature } from '../binary/bytes.js';
import { encodeElements } from '../binary/elements.js';
import { JavaReader, javaSignature, javaText } from '../binary/java-data.js';
import { isNd4j, readNd4j, writeNd4j } from '../arrays/nd4j.js';
import { fromNd4jArrays, toNd4jRow } from './bare-arrays.js';

/** What a DL4J normalizer holds. Each part has shape `[F]`, `featureAxis: [1]` and a `count` of NaN. */
export type Dl4jNormalizer = {
  readonly features: Moments<Float64NdArray>;
  /** Only where the normalizer was fitted with `fitLabel(true)`. */
  readonly labels?: Moments<Float64NdArray>;
};

const MAGIC = 'NORMALIZER';
const VERSION = 1;
/** The two arrays that each type keeps for the features, and then for the labels. */
const ARRAY_NAMES = { STANDARDIZE: ['mean', 'std'], MIN_MAX: ['min', 'max'] } as const;
type NormalizerType = keyof typeof ARRAY_NAMES;

/** The strategy classes, used directly, write no header: only where the first array starts tells the type. */
function headerlessType(head: Uint8Array): NormalizerType | undefined {
  if (head[0] !== 0 && head[0] !== 1) return undefined;
  return isNd4j(head, 1) ? 'STANDARDIZE' : isNd4j(head, 17) ? 'MIN_MAX' : undefined;
}

const hasHeader = (head: Uint8Array): boolean => hasSignature(head, javaSignature(MAGIC));

export const isNormalizer = (head: Uint8Array): boolean => hasHeader(head) || headerlessType(head) !== undefined;

function readHeader(reader: JavaReader): NormalizerType {
  reader.text('the header');
  const version = reader.int('the version');
  if (version !== VERSION) throw formatError(`expected a DL4J normalizer of version ${VERSION}, got ${version}`);
  const type = reader.text('the type');
  if (Object.hasOwn(ARRAY_NAMES, type)) return type as NormalizerType;
  throw formatError(`expected a DL4J normalizer of type STANDARDIZE or MIN_MAX, got ${describe(type)}`);
}

export function readNormalizer(bytes: Uint8Array): Dl4jNormalizer {
  const reader = new JavaReader(bytes);
  const type = hasHeader(bytes) ? readHeader(reader) : headerlessType(bytes)!;
  const hasLabels = reader.bytes(1, 'the flag for labels')[0] !== 0;
  const range = type === 'MIN_MAX' ? [reader.double('the range'), reader.double('the range')] : undefined;
  const [first, second] = ARRAY_NAMES[type];
  const readPart = (part: string): Moments =>
    within(part, () => fromNd4jArrays({ [first]: readNd4j(reader), [second]: readNd4j(reader) }, range));
  const normalizer = { features: readPart('features'), ...(hasLabels && { labels: readPart('labels') }) };
  reader.end();
  return normalizer as Dl4jNormalizer;
}

/** A min-max normalizer where there is a `target`, or where the statistics are those of one. */
export function writeNormalizer(stats: unknown, target: readonly number[] | undefined): Uint8Array<ArrayBuffer> {
  const parts = partsOf(stats);
  const [, features] = parts[0];
  if (features.clipsToRange)
    throw typeError("expected a scaler that does not clip for 'dl4j', got one that does; use 'npz'");
  const hasOnlyExtremes = flatValues(features.mean).every(Number.isNaN) && !flatValues(features.min).some(Number.isNaN);
  const range = target ?? features.range ?? (hasOnlyExtremes ? [0, 1] : undefined);
  const type = range ? 'MIN_MAX' : 'STANDARDIZE';
  return concatBytes([
    javaText(MAGIC),
    encodeElements(Int32Array.of(VERSION), false),
    javaText(type),
    Uint8Array.of(parts.length - 1),
    encodeElements(Float64Array.from(range ?? []), false),
    ...parts.flatMap(([key, part]) =>
      withinKey(key, () => ARRAY_NAMES[type].map((name) => writeNd4j(toNd4jRow(part, name)))),
    ),
  ]);
}

/** The features, and then the labels if there are any. */
function partsOf(stats: unknown): [key: string | undefined, moments: Moments][] {
  const parts = snapshotsIn(stats).sort(([first], [second]) => (first! < second! ? -1 : 1));
  const keys = parts.map(([key]) => key);
  const isNormalizerShaped = keys.every((key, place) => key === undefined || key === ['features', 'labels'][place]);
  if (parts.length === 0 || !isNormalizerShaped) {
    throw typeError(`expected moments, or {features, labels}, for 'dl4j', got the keys ${describe(keys)}; rename them`);
  }
  return parts.map(([key, part]) => [key, withinKey(key, () => expectKind<Moments>(part, 'moments'))]);
}
