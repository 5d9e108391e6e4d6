// The neutral form of a snapshot, which JSON, .npz and the wire each spell in their own way.
import { describe, formatError, isListOfText, isObject } from '../../core/checks/index.js';
import { HIGHEST_RANK, readTensor, shapeText, sizeOf, toFloat64 } from '../../core/tensor/index.js';
import {
  checkStored,
  createLayout,
  firstRepeated,
  labelled,
  NO_GROUPS,
  noGroups,
  storedWeights,
  timed,
  weighed,
  type Run,
  type SnapshotBase,
  type StoredFields,
  type Timing,
  type WeightPerSample,
} from '../../core/engine/index.js';
import { findKind, kindNames, kindOf, type AnySnapshot } from '../registry.js';

/** All of a snapshot but its values. It survives `JSON.stringify`. */
export interface StoredHeader extends Timing {
  readonly kind: string;
  readonly shape: readonly number[];
  readonly featureAxis: readonly number[];
  readonly skipped: number;
  readonly featureNames?: readonly string[];
  /** What the kind has besides numbers. */
  readonly details?: unknown;
  readonly origin?: string;
  readonly run?: Run;
  readonly position?: number;
}

export interface StoredSnapshot {
  readonly header: StoredHeader;
  readonly fields: StoredFields;
}

/** The version that is written. JSON, .npz and the wire count alike. */
export const VERSION = 3;

export function toStored(snapshot: SnapshotBase): StoredSnapshot {
  const { kind: name, featureAxis, skipped, weightPerSample } = snapshot;
  const kind = name === NO_GROUPS ? undefined : kindOf(snapshot);
  const shape = kind?.statisticOf(snapshot).shapeOf(snapshot) ?? [];
  const details = kind?.detailsOf && { details: kind.detailsOf(snapshot) };
  const shared = timed(labelled({} as SnapshotBase, snapshot, snapshot), snapshot) as Partial<StoredHeader>;
  const header = { kind: name, shape, featureAxis, skipped, ...shared, ...details };
  const weights = weightPerSample !== undefined && { weightPerSample: toFloat64(readTensor(weightPerSample)) };
  return { header, fields: { ...kind?.pack(snapshot), ...weights } };
}

/** The reverse of `toStored`, for data from outside: any fault is a `FormatError`. The snapshot keeps the fields. */
export function fromStored({
  header,
  fields,
}: {
  readonly header: unknown;
  readonly fields: StoredFields;
}): AnySnapshot {
  checkHeader(header);
  const { shape, featureAxis, skipped, details } = header;
  const snapshot =
    findKind(header.kind)?.unpack(fields, createLayout(shape, featureAxis), skipped, details) ?? noGroups();
  weighed(snapshot, fields.weightPerSample && readWeightPerSample(fields, snapshot));
  return timed(labelled(snapshot, header, header), readTiming(header)) as AnySnapshot;
}

function readWeightPerSample(fields: StoredFields, snapshot: SnapshotBase): WeightPerSample {
  if (fields.weightPerSample.length === 1) return storedWeights(fields, 'weightPerSample')[0];
  const statistic = kindOf(snapshot).statisticOf(snapshot);
  return storedWeights(fields, 'weightPerSample', statistic.counts(statistic.restore(snapshot)).length);
}

/** Version 2 has only `decayedAt`, the time of a half-life that it does not name. */
function readTiming(header: StoredHeader & { readonly decayedAt?: number }): Timing {
  return header.decayedAt === undefined ? header : { forgets: true, asOf: header.decayedAt };
}

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const isListOf = (list: unknown, isItem: (item: unknown) => boolean): boolean =>
  Array.isArray(list) && list.every(isItem);
const isAxes = (list: unknown, isItem: (item: unknown) => boolean): boolean =>
  isListOf(list, isItem) && (list as unknown[]).length <= HIGHEST_RANK;

function isRun(run: unknown): boolean {
  if (!isObject(run) || !Number.isFinite(run.order) || !Number.isFinite(run.started)) return false;
  const isAncestor = (item: unknown): boolean =>
    isObject(item) && typeof item.origin === 'string' && Number.isFinite(item.order);
  return (
    isListOf(run.ancestors, isAncestor) && isListOf(run.parts ?? [], isAncestor) && typeof run.resetKey !== 'object'
  );
}

function checkHeader(header: unknown): asserts header is StoredHeader {
  if (!isObject(header)) throw formatError(`expected a snapshot, got ${describe(header)}`);
  const check = (name: string, expected: string, holds: boolean): void =>
    checkStored(holds, name, expected, header[name]);
  const { kind, shape, featureAxis, skipped, origin, run, position } = header;
  check(
    'kind',
    `one of ${kindNames().join(', ')} (another may need a newer release)`,
    findKind(kind) !== undefined || (kind === NO_GROUPS && isObject(run) && run.grouped === true),
  );
  check('shape', 'a list of lengths', isAxes(shape, isCount));
  const fitsShape =
    isAxes(featureAxis, Number.isSafeInteger) && new Set(featureAxis as number[]).size === (shape as number[]).length;
  check(
    'featureAxis',
    `an axis for each of shape ${shapeText(shape as number[])}`,
    fitsShape && (featureAxis as number[]).length === (shape as number[]).length,
  );
  check('skipped', 'a count', isCount(skipped));
  const { featureNames: names, forgets } = header;
  const features = sizeOf(shape as number[]);
  const fitsFeatures = isListOfText(names) && names.length === features && firstRepeated(names) === undefined;
  check('featureNames', `a list of ${features} different names`, names === undefined || fitsFeatures);
  check('forgets', 'true', forgets === undefined || forgets === true);
  for (const name of ['asOf', 'decayedAt'])
    check(name, 'a time', header[name] === undefined || Number.isFinite(header[name]));
  for (const name of ['halfLife', 'duration']) {
    check(
      name,
      'a time above 0',
      header[name] === undefined || (Number.isFinite(header[name]) && (header[name] as number) > 0),
    );
  }
  check('origin', 'a string', origin === undefined || typeof origin === 'string');
  check('run', '{order, started, ancestors}', run === undefined || isRun(run));
  check('position', 'a count', position === undefined || isCount(position));
}
