import { mapFields } from '../../core/checks/index.js';
import { flatFigure, shapeOfFigure, snapshotsIn, type KeyedSnapshot } from '../../core/engine/index.js';
import type { AnySnapshot, AnyStats } from '../../statistics/index.js';
import { isTensor, shapeText, sizeOf, type Figure } from '../../core/tensor/index.js';
import { printable } from '../messages.js';
import { counted, onAxes } from '../wording.js';
import { featureText, reportOf } from './stats-figures.js';
import { jsonText, textTable, type TableRow } from './text-table.js';

const FEATURES_SHOWN = 50;

// What has been read from a file is of a known kind.
const keyed = (stats: AnyStats): KeyedSnapshot<AnySnapshot>[] => snapshotsIn(stats) as KeyedSnapshot<AnySnapshot>[];

/** A heading and a row for each feature. The snapshots of plain numbers in a record share one table. */
export function statsTable(stats: AnyStats): string {
  const snapshots = keyed(stats);
  if (snapshots.length === 0) return 'no statistics\n';
  const sections = new Map<string, readonly TableRow[][]>();
  for (const [key, snapshot] of snapshots) {
    const { shape, rowOf, tables } = reportOf(snapshot);
    if (tables !== undefined) {
      sections.set(heading(key, snapshot, shape), tables);
    } else if (key !== undefined && shape.length === 0) {
      const [rows] = sections.get(snapshot.kind) ?? [[]];
      sections.set(snapshot.kind, [rows]);
      rows.push({
        key,
        count: snapshot.count,
        ...rowOf(0),
        ...(snapshot.skipped > 0 && { skipped: snapshot.skipped }),
      });
    } else {
      const rows = Array.from({ length: Math.min(sizeOf(shape), FEATURES_SHOWN) }, (_, feature) => ({
        ...((shape.length > 0 || snapshot.featureNames) && { feature: featureText(snapshot, shape, feature) }),
        ...rowOf(feature),
      }));
      sections.set(heading(key, snapshot, shape), [rows]);
    }
  }
  return [...sections]
    .map(([title, tables]) => `${printable(title)}\n\n${tables.map((rows) => textTable(rows)).join('\n')}`)
    .join('\n');
}

function heading(
  key: string | undefined,
  { kind, count, skipped, featureAxis, origin }: AnySnapshot,
  shape: readonly number[],
): string {
  const facts = [
    `${kind} of ${Number.isNaN(count) ? 'an unknown number of samples' : counted(count, 'sample')}`,
    shape.length > 0 && `features ${shapeText(shape)} ${onAxes(featureAxis)}`,
    skipped > 0 && `${counted(skipped, 'value')} skipped`,
    origin !== undefined && `origin ${origin}`,
    sizeOf(shape) > FEATURES_SHOWN && `the first ${FEATURES_SHOWN} features (--json has all)`,
  ];
  return (key === undefined ? '' : `${key}: `) + facts.filter(Boolean).join('; ');
}

export function statsJson(stats: AnyStats): string {
  const described = keyed(stats).map(([key, snapshot]) => {
    const { kind, count, skipped, featureAxis, featureNames, origin } = snapshot;
    const { shape, figures } = reportOf(snapshot);
    const lists = kind === 'custom' ? figures : mapFields(figures, toLists);
    return [key, { kind, count, skipped, featureAxis, featureNames, origin, shape, ...lists }];
  });
  return jsonText(
    described.length === 1 && described[0][0] === undefined ? described[0][1] : Object.fromEntries(described),
  );
}

function toLists(figure: unknown): unknown {
  if (!isTensor(figure) || Array.isArray(figure)) return figure;
  return nested(flatFigure(figure as Figure), shapeOfFigure(figure as Figure));
}

function nested(values: Float64Array, [length, ...inner]: readonly number[]): unknown {
  if (length === undefined) return values[0];
  const size = sizeOf(inner);
  return Array.from({ length }, (_, index) => nested(values.subarray(index * size, (index + 1) * size), inner));
}
