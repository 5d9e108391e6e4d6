import {
  flatFigure,
  shapeOfFigure,
  snapshotsIn,
  type KeyedSnapshot,
  type Snapshot,
  type Stats,
} from '../../../src/statistics/index.js';
import { shapeText, sizeOf, type Figure } from '../../../src/tensor/index.js';
import { printable } from '../report.js';
import { counted, onAxes } from '../wording.js';
import { figuresOf, rowsOf } from './stats-figures.js';
import { jsonText, textTable } from './text-table.js';

const FEATURES_SHOWN = 50;

// What has been read from a file is of a known kind.
const keyed = (stats: Stats): KeyedSnapshot<Snapshot>[] => snapshotsIn(stats) as KeyedSnapshot<Snapshot>[];

/** The first figure of every kind has one value for each feature. */
const featureShape = (figures: Record<string, Figure>): readonly number[] => shapeOfFigure(Object.values(figures)[0]);

/** A heading and a row for each feature. The snapshots of plain numbers in a record share one table. */
export function statsTable(stats: Stats): string {
  const snapshots = keyed(stats);
  if (snapshots.length === 0) return 'no statistics\n';
  const sections = new Map<string, Record<string, string | number>[]>();
  for (const [key, snapshot] of snapshots) {
    const shape = featureShape(figuresOf(snapshot));
    const rowOf = rowsOf(snapshot, (feature) => indexText(feature, shape));
    if (key !== undefined && shape.length === 0) {
      const rows = sections.get(snapshot.kind) ?? [];
      sections.set(snapshot.kind, rows);
      rows.push({
        key,
        count: snapshot.count,
        ...rowOf(0),
        ...(snapshot.skipped > 0 && { skipped: snapshot.skipped }),
      });
    } else {
      const rows = Array.from({ length: Math.min(sizeOf(shape), FEATURES_SHOWN) }, (_, feature) => ({
        ...(shape.length > 0 && { feature: indexText(feature, shape) }),
        ...rowOf(feature),
      }));
      sections.set(heading(key, snapshot, shape), rows);
    }
  }
  return [...sections].map(([title, rows]) => `${printable(title)}\n\n${textTable(rows)}`).join('\n');
}

function heading(
  key: string | undefined,
  { kind, count, skipped, featureAxis, origin }: Snapshot,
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

function indexText(flat: number, shape: readonly number[]): string {
  return shape.map((length, axis) => Math.floor(flat / sizeOf(shape.slice(axis + 1))) % length).join(',');
}

export function statsJson(stats: Stats): string {
  const described = keyed(stats).map(([key, snapshot]) => {
    const { kind, count, skipped, featureAxis, origin } = snapshot;
    const figures = figuresOf(snapshot);
    const lists = Object.entries(figures).map(([name, figure]) => [
      name,
      nested(flatFigure(figure), shapeOfFigure(figure)),
    ]);
    return [
      key,
      { kind, count, skipped, featureAxis, origin, shape: featureShape(figures), ...Object.fromEntries(lists) },
    ];
  });
  return jsonText(
    described.length === 1 && described[0][0] === undefined ? described[0][1] : Object.fromEntries(described),
  );
}

function nested(values: Float64Array, [length, ...inner]: readonly number[]): unknown {
  if (length === undefined) return values[0];
  const size = sizeOf(inner);
  return Array.from({ length }, (_, index) => nested(values.subarray(index * size, (index + 1) * size), inner));
}
