import { valuesOf } from '../../../core/engine/index.js';
import {
  calibrationCurve,
  classificationMetrics,
  confusionMatrix,
  hasMatrix,
  precisionRecallCurve,
  rocCurve,
  type Classification,
} from '../../../statistics/index.js';
import { formatValue } from '../../series/format.js';
import type { CurvePanel, Panel } from '../panels.js';
import type { DashboardTable, Extras, Focus } from '../dashboard-table.js';
import { matrixPanel } from '../matrix-panel.js';

/** Up to this many classes have a curve each while none is chosen. More are pooled. */
const MOST_CURVES = 8;
/** A point of a curve is drawn once it is this far from the last one. */
const CURVE_STEP = 0.003;

/** The places of the points that change how a curve looks. */
function visiblePlaces(x: Float64Array, y: Float64Array): number[] {
  const places = [0];
  const isFar = (at: number): boolean =>
    Math.abs(x[at] - x[places.at(-1)!]) + Math.abs(y[at] - y[places.at(-1)!]) > CURVE_STEP;
  for (let at = 1; at < x.length; at++) if (at === x.length - 1 || isFar(at) || isFar(at + 1)) places.push(at);
  return places;
}

function curvePanels(stats: Classification, { feature, labelOf, isWhole }: Focus): CurvePanel[] {
  const few =
    stats.task === 'binary' ? [1] : Array.from({ length: Math.min(stats.classes, MOST_CURVES) }, (_, index) => index);
  const classes = feature !== undefined ? [feature] : stats.classes <= MOST_CURVES ? few : [undefined];
  type Axes = readonly [x: Float64Array, y: Float64Array];
  function panel(
    title: string,
    headings: CurvePanel['headings'],
    shown: readonly (number | undefined)[],
    axesOf: (of: { class?: number }) => Axes,
  ): CurvePanel {
    const curves = shown.flatMap((index) => {
      const [x, y] = axesOf({ class: index });
      // A class that was never a target has no curve.
      if (x.length === 0 || x.some(Number.isNaN) || y.some(Number.isNaN)) return [];
      const places = isWhole ? [...x.keys()] : visiblePlaces(x, y);
      const pick = (values: Float64Array): Float64Array => Float64Array.from(places, (at) => values[at]);
      return { label: index === undefined ? 'All classes' : labelOf(index), x: pick(x), y: pick(y) };
    });
    return { type: 'curve', title, headings, curves, isWhole, hasDiagonal: headings[0] !== 'Recall' };
  }

  const calibrated = stats.curves && feature !== undefined ? [feature] : [stats.task === 'binary' ? 1 : undefined];
  const calibration = panel('Calibration', ['Confidence', 'Accuracy'], calibrated, (of) => {
    const { confidence, accuracy } = calibrationCurve(stats, of);
    return [confidence.data, accuracy.data];
  });
  if (!stats.curves) return [calibration];
  const roc = panel('ROC curve', ['False positive rate', 'True positive rate'], classes, (of) => {
    const { fpr, tpr } = rocCurve(stats, of);
    return [fpr.data, tpr.data];
  });
  const precisionRecall = panel('Precision and recall', ['Recall', 'Precision'], classes, (of) => {
    const { recall, precision } = precisionRecallCurve(stats, of);
    return [recall.data.reverse(), precision.data.reverse()];
  });
  return [roc, precisionRecall, calibration];
}

/** The averages over classes, the confusion matrix and the curves. */
export function classificationExtras(stats: Classification, { values }: DashboardTable): Extras {
  const { accuracy, precision, recall, f1, auroc } = classificationMetrics(stats);
  const pooled = [precision, recall, f1, auroc, stats.count].filter((value) => value !== undefined);
  const how = stats.task === 'binary' ? 'Of the positive class' : 'Each is a mean over the classes';

  function panels(focus: Focus): Panel[] {
    const curves = stats.from === 'labels' || stats.count === 0 ? [] : curvePanels(stats, focus);
    if (!hasMatrix(stats)) return curves;
    const headings = ['Target', 'Predicted', 'Count'] as const;
    const cells = valuesOf(confusionMatrix(stats));
    const matrix = matrixPanel({ title: 'Confusion matrix', headings, scale: 'count', cells }, focus);
    return [
      { ...matrix, note: [`Accuracy ${formatValue(accuracy)}`, matrix.note ?? []].flat().join(' · ') },
      ...curves,
    ];
  }
  return { pooled: { values: pooled, how }, hasOneUnit: true, counts: values.at(-1), panels };
}
