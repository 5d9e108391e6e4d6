import {
  calibrationCurve,
  precisionRecallCurve,
  rocCurve,
  sumOf,
  type Classification,
  type CurveOptions,
} from '../../../statistics/index.js';
import type { Curve, CurvePanel } from '../panels.js';
import type { Focus } from '../dashboard-table.js';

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

type WholeCurve = Omit<Curve, 'label'>;

function roc(stats: Classification, of: CurveOptions): WholeCurve {
  const { fpr, tpr } = rocCurve(stats, of);
  const [x, y] = [fpr.data, tpr.data];
  return { x, y, score: sumOf(x.map((_, at) => (at > 0 ? ((x[at] - x[at - 1]) * (y[at] + y[at - 1])) / 2 : 0))) };
}

function precisionByRecall(stats: Classification, of: CurveOptions): WholeCurve {
  const { recall, precision } = precisionRecallCurve(stats, of);
  // The precision of 1 at a recall of 0 is a convention, which no threshold gives.
  const [x, y] = [recall, precision].map(({ data }) => data.reverse().subarray(1));
  return { x, y, score: sumOf(x.map((_, at) => (x[at] - (x[at - 1] ?? 0)) * y[at])) };
}

function calibration(stats: Classification, of: CurveOptions): WholeCurve {
  const { confidence, accuracy, counts } = calibrationCurve(stats, of);
  const [x, y] = [confidence.data, accuracy.data];
  return { x, y, score: sumOf(counts.data.map((count, at) => count * Math.abs(y[at] - x[at]))) / sumOf(counts.data) };
}

const ROC = {
  title: 'ROC curve',
  headings: ['False positive rate', 'True positive rate'],
  scoreName: 'AUROC',
  hasDiagonal: true,
  isStepped: false,
} as const;

const PRECISION = {
  title: 'Precision and recall',
  headings: ['Recall', 'Precision'],
  scoreName: 'Average precision',
  hasDiagonal: false,
  isStepped: true,
} as const;

const CALIBRATION = {
  title: 'Calibration',
  headings: ['Confidence', 'Accuracy'],
  scoreName: 'Calibration error',
  hasDiagonal: true,
  isStepped: false,
} as const;

/** The curves of the class in focus, or of all. */
export function curvePanels(stats: Classification, { feature, labelOf, isWhole }: Focus): CurvePanel[] {
  function panel(
    look: typeof ROC | typeof PRECISION | typeof CALIBRATION,
    classes: readonly (number | undefined)[],
    curveOf: typeof roc,
  ): CurvePanel {
    const curves = classes.flatMap((index) => {
      const { x, y, score } = curveOf(stats, { class: index });
      // A class that was never a target has no curve.
      if (x.length === 0 || x.some(Number.isNaN) || y.some(Number.isNaN)) return [];
      const places = isWhole ? [...x.keys()] : visiblePlaces(x, y);
      const pick = (values: Float64Array): Float64Array => Float64Array.from(places, (at) => values[at]);
      return { label: index === undefined ? 'All classes, pooled' : labelOf(index), x: pick(x), y: pick(y), score };
    });
    return { ...look, type: 'curve', curves, isWhole };
  }

  if (!stats.curves) return [panel(CALIBRATION, [stats.task === 'binary' ? 1 : undefined], calibration)];
  const isEach = feature === undefined && stats.classes <= MOST_CURVES;
  const classes = isEach ? Array.from({ length: stats.classes }, (_, index) => index) : [feature];
  return [
    panel(ROC, classes, roc),
    panel(PRECISION, classes, precisionByRecall),
    panel(CALIBRATION, [feature], calibration),
  ];
}
