import { valuesOf } from '../../../core/engine/index.js';
import { classificationMetrics, confusionMatrix, hasMatrix, type Classification } from '../../../statistics/index.js';
import { classSumsOf, filledCellsOf } from '../../../statistics/classification/snapshot.js';
import { Total } from '../../../statistics/classification/summary.js';
import { formatShare, formatValue } from '../../series/format.js';
import type { Fact, Panel } from '../panels.js';
import { inWords, type DashboardTable, type Extras, type Focus } from '../dashboard-table.js';
import { estimatesOf } from '../estimates.js';
import { matrixPanel } from '../matrix-panel.js';
import { curvePanels } from './class-curves.js';

/** The interval of an average takes many random draws, in the training's process. So with more classes fewer get one. */
const MOST_CLASSES_FOR_INTERVAL = { precision: 10, recall: 10, f1: 100 };

/** The share of a class's samples from which its row names what they are taken for. */
const LEAST_NAMED_MISTAKE = 0.05;

const SPOILED = "A NaN prediction makes every metric NaN, unless nonFinite is 'skip'";

function headlinePanel(stats: Classification, metrics: Readonly<Record<string, number | undefined>>): Panel {
  const isBinary = stats.task === 'binary';
  const labels: Record<string, string> = {
    accuracy: 'Accuracy',
    ...Object.fromEntries(stats.topK.map((k) => [`top${k}`, `Top ${k}`])),
    ...Object.fromEntries(
      Object.entries(MOST_CLASSES_FOR_INTERVAL).flatMap(([name, most]) =>
        stats.classes <= most ? [[name, inWords(name)]] : [],
      ),
    ),
    auroc: 'AUROC',
  };
  const estimates = estimatesOf(stats, labels, [0, 1]);
  const others = ['precision', 'recall', 'f1', 'balancedAccuracy', 'averagePrecision', 'logLoss', 'calibrationError'];
  const facts = others
    .filter((name) => !(name in labels) && metrics[name] !== undefined)
    .map((name): Fact => [inWords(name), metrics[name]!]);
  const note = `Precision, recall, F1 and AUROC are ${isBinary ? 'of the positive class' : 'means over the classes'}`;
  return {
    type: 'headline',
    title: 'Overall',
    estimates,
    facts,
    note: stats.curves ? note : note.replace(', F1 and AUROC', ' and F1'),
  };
}

/** For each class that is ever mistaken: the one that it is most often taken for, and the weight of that. */
function mistakesOf(stats: Classification): Map<number, readonly [predicted: number, weight: number]> {
  const mistakes = new Map<number, readonly [number, number]>();
  const { keys: indexes, weights } = filledCellsOf(stats);
  indexes.forEach((cell, place) => {
    const [target, predicted] = [Math.floor(cell / stats.classes), cell % stats.classes];
    const isLargest = weights[place] > (mistakes.get(target)?.[1] ?? 0);
    if (target !== predicted && isLargest) mistakes.set(target, [predicted, weights[place]]);
  });
  return mistakes;
}

/** The headline values, the classes with the worst first, the confusion matrix and the curves. */
export function classificationExtras(stats: Classification, table: DashboardTable): Partial<DashboardTable> {
  const metrics = classificationMetrics(stats);
  const { accuracy, precision, recall, f1, auroc } = metrics;
  const pooled = [precision, recall, f1, auroc, stats.count].filter((value) => value !== undefined);
  const counts = table.values.at(-1)!;
  const isSpoiled = classSumsOf(stats).totals[Total.NanWeight] > 0;
  let headline: Panel | undefined;
  let mistakes: ReturnType<typeof mistakesOf> | undefined;

  function remarkOf(index: number): string | undefined {
    const [predicted, weight] = (mistakes ??= mistakesOf(stats)).get(index) ?? [];
    if (predicted === undefined || weight! < LEAST_NAMED_MISTAKE * counts[index]) return undefined;
    return `${formatShare(weight! / counts[index])} taken for ${stats.classNames?.[predicted] ?? predicted}`;
  }
  function panels(focus: Focus): Panel[] {
    const headings = ['Target', 'Predicted', 'Count'] as const;
    const cells = valuesOf(confusionMatrix(stats));
    const matrix = matrixPanel({ title: 'Confusion matrix', headings, scale: 'count', cells }, focus);
    return [{ ...matrix, note: [`Accuracy ${formatValue(accuracy)}`, matrix.note ?? []].flat().join(' · ') }];
  }
  const ofTask: Extras =
    stats.task === 'binary'
      ? { usualFeature: 1 }
      : { pooled: { values: pooled, how: 'Each is a mean over the classes' }, hasOneUnit: true, order: 'F1' };
  return {
    ...ofTask,
    isEmpty: stats.count === 0,
    alarm: isSpoiled ? SPOILED : undefined,
    // A dash is for a class that has not come.
    cells: table.cells.map((cells) => (isSpoiled && cells !== table.cells.at(-1) ? Array.from(cells, String) : cells)),
    remarkOf: hasMatrix(stats) && stats.classes > 2 ? remarkOf : undefined,
    leadingPanels: () => [(headline ??= headlinePanel(stats, metrics))],
    panels: hasMatrix(stats) ? panels : undefined,
    featurePanels: (focus) => (stats.from === 'labels' || stats.count === 0 ? [] : curvePanels(stats, focus)),
  };
}
