// The neutral form of a snapshot, which JSON, .npz and the wire each spell in their own way.
import { describe, formatError, isObject } from '../../checks/index.js';
import { HIGHEST_RANK, shapeText } from '../../tensor/index.js';
import { createLayout, type Run, type SnapshotBase, type StoredFields } from '../../engine/index.js';
import { findKind, formOf, kindNames, kindOf, type Snapshot } from '../kinds.js';

/** All of a snapshot but its figures. It survives `JSON.stringify`. */
export interface StoredHeader {
  readonly kind: string;
  readonly shape: readonly number[];
  readonly featureAxis: readonly number[];
  readonly skipped: number;
  readonly origin?: string;
  readonly run?: Run;
  readonly position?: number;
}

export interface StoredSnapshot {
  readonly header: StoredHeader;
  readonly fields: StoredFields;
}

export function toStored(snapshot: SnapshotBase): StoredSnapshot {
  const kind = kindOf(snapshot);
  const { featureAxis, skipped } = snapshot;
  const header = { kind: kind.name, shape: kind.shapeOf(snapshot), featureAxis, skipped, ...stampIn(snapshot) };
  return { header, fields: formOf(kind.name).pack(snapshot) };
}

/** The reverse of `toStored`, for data from outside: any fault is a `FormatError`. The snapshot keeps the fields. */
export function fromStored({ header, fields }: { readonly header: unknown; readonly fields: StoredFields }): Snapshot {
  checkHeader(header);
  const snapshot = formOf(header.kind).unpack(fields, createLayout(header.shape, header.featureAxis), header.skipped);
  return Object.assign(snapshot, stampIn(header)) as Snapshot;
}

function stampIn({ origin, run, position }: SnapshotBase | StoredHeader): Partial<StoredHeader> {
  return {
    ...(origin !== undefined && { origin }),
    ...(run !== undefined && { run }),
    ...(position !== undefined && { position }),
  };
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
  return isListOf(run.ancestors, isAncestor) && typeof run.resetKey !== 'object';
}

function checkHeader(header: unknown): asserts header is StoredHeader {
  if (!isObject(header)) throw formatError(`expected a snapshot, got ${describe(header)}`);
  const check = (name: keyof StoredHeader, expected: string, holds: boolean): void => {
    if (!holds) throw formatError(`expected "${name}" to be ${expected}, got ${describe(header[name])}`);
  };
  const { kind, shape, featureAxis, skipped, origin, run, position } = header;
  check('kind', `one of ${kindNames().join(', ')} (another may need a newer release)`, findKind(kind) !== undefined);
  check('shape', 'a list of lengths', isAxes(shape, isCount));
  const fitsShape =
    isAxes(featureAxis, Number.isSafeInteger) && new Set(featureAxis as number[]).size === (shape as number[]).length;
  check(
    'featureAxis',
    `an axis for each of shape ${shapeText(shape as number[])}`,
    fitsShape && (featureAxis as number[]).length === (shape as number[]).length,
  );
  check('skipped', 'a count', isCount(skipped));
  check('origin', 'a string', origin === undefined || typeof origin === 'string');
  check('run', '{order, started, ancestors}', run === undefined || isRun(run));
  check('position', 'a count', position === undefined || isCount(position));
}
