import { describe, shapeError, typeError } from '../checks/index.js';
import { listAxes, resolveAxes, sameList, shapeText, type FeatureAxis } from '../tensor/index.js';
import { orderByName } from './names.js';
import type { Layout } from './statistic.js';

export const RANK_ONE_ADVICE = 'set featureAxis: null for a column of samples, or featureAxis: -1 for one sample';

export function createLayout(shape: readonly number[], featureAxis: readonly number[]): Layout {
  return { shape: shape.slice(), featureAxis: Object.freeze(featureAxis.slice()) };
}

export const NUMBERS: Layout = /* @__PURE__ */ createLayout([], []);

/** The features that an input of this shape has. */
export function layoutOf(shape: readonly number[], choice: FeatureAxis): Layout {
  const featureAxis = listAxes(choice, shape.length);
  const axes = resolveAxes('featureAxis', featureAxis, shape);
  return createLayout(
    axes.map((axis) => shape[axis]),
    featureAxis,
  );
}

/**
 * Throws unless statistics laid out as `found` can join those laid out as `expected`. The axes must be spelled alike:
 * snapshots do not hold the rank that would tell whether `1` and `-1` are one axis.
 */
export function checkSameFeatures(expected: Layout, found: Layout): void {
  if (sameList(expected.shape, found.shape) && sameList(expected.featureAxis, found.featureAxis)) return;
  const text = ({ shape, featureAxis }: Layout): string =>
    shape.length === 0 ? 'numbers' : `shape ${shapeText(shape)} with featureAxis ${shapeText(featureAxis)}`;
  throw shapeError(`expected statistics of ${text(expected)}, got ${text(found)}; gather all parts alike`);
}

/** How a part joins a total: the total's layout from then on, and the order to put the part's features in. */
export function alignLayouts(total: Layout, part: Layout): { layout: Layout; order: number[] | undefined } {
  const order = orderByName(total, part);
  checkSameFeatures(total, part);
  const named = total.featureNames === undefined && part.featureNames !== undefined ? part : total;
  return { layout: joinColumnTypes(named, part.columnTypes), order };
}

/** The layout with these columns too. It throws for one that had another type. */
export function joinColumnTypes(layout: Layout, added: Layout['columnTypes']): Layout {
  let joined: Map<string, string> | undefined;
  added?.forEach((type, name) => {
    const known = layout.columnTypes?.get(name);
    if (known === undefined) (joined ??= new Map(layout.columnTypes)).set(name, type);
    else if (known !== type) {
      throw typeError(
        `column ${describe(name)}: expected a ${known}, as in the other parts, got a ${type}; ` +
          `gather all parts with types: {${JSON.stringify(name)}: 'category'}`,
      );
    }
  });
  return joined === undefined ? layout : { ...layout, columnTypes: joined };
}
