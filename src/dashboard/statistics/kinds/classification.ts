import {
  calibrationCurve,
  classificationMetrics,
  confusionMatrix,
  hasMatrix,
  outcomesOf,
  precisionRecallCurve,
  rocCurve,
  type Classification,
} from '../../../statistics/index.js';
import { formatValue } from '../../series/format.js';
import type { CurvePanel, Panel } from '../panels.js';
import type { Depiction, Focus } from '../depiction.js';
import { matrixPanel } from '../matrix-panel.js';
import { valuesOf } from '../values-of.js';

const HEADLINE = /^(accuracy|f1|auroc|logLoss|top\d+)$/;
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

/** Results by class, with the confusion matrix and the curves. */
export function depictClassification(stats: Classification): Depiction {
  const { hits, misses } = outcomesOf(stats);
  const overall = classificationMetrics(stats);
  const byClass = classificationMetrics(stats, { average: null });
  const lines = [
    ['Precision', 'precision'],
    ['Recall', 'recall'],
    ['F1', 'f1'],
    ...(byClass.auroc ? ([['AUROC', 'auroc']] as const) : []),
  ] as const;
  const support = hits.map((hit, index) => hit + misses[index]);
  const headline = Object.entries(overall).filter(([name]) => HEADLINE.test(name)) as [string, number][];
  const how = stats.task === 'binary' ? 'Of the positive class' : 'Each is a mean over the classes';

  function panels(focus: Focus): Panel[] {
    const curves = stats.from === 'labels' || stats.count === 0 ? [] : curvePanels(stats, focus);
    if (!hasMatrix(stats)) return curves;
    const headings = ['Target', 'Predicted', 'Count'] as const;
    const cells = valuesOf(confusionMatrix(stats));
    const matrix = matrixPanel({ title: 'Confusion matrix', headings, scale: 'count', cells }, focus);
    return [
      { ...matrix, note: [`Accuracy ${formatValue(overall.accuracy)}`, matrix.note ?? []].flat().join(' · ') },
      ...curves,
    ];
  }
  return {
    kind: stats.kind,
    subject: 'Results',
    noun: 'class',
    features: stats.classes,
    names: stats.classNames,
    columns: [...lines.map(([heading]) => ({ heading, role: 'line' as const })), { heading: 'Samples' }],
    figures: [...lines.map(([, name]) => valuesOf(byClass[name])), support],
    pooled: { figures: [...lines.map(([, name]) => overall[name]!), stats.count], how },
    hasOneUnit: true,
    counts: support,
    headline: stats.count > 0 ? Object.fromEntries(headline) : undefined,
    panels,
  };
}
