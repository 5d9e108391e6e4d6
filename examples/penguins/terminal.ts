import {
  classificationMetrics,
  confusionMatrix,
  type Classification,
  type Profile,
  type ProfileColumn,
} from 'rxjs-metrics';

const BAR_WIDTH = 30;

/** Redraws one line in a terminal; elsewhere it prints a line each time. */
export function showProgress(name: string, step: number, steps: number, loss: number): void {
  const bar = '█'.repeat(Math.round((BAR_WIDTH * step) / steps)).padEnd(BAR_WIDTH, '░');
  const line = `${name.padEnd(13)} ${bar} step ${String(step).padStart(4)}  loss ${loss.toFixed(4)}`;
  if (process.stdout.isTTY) process.stdout.write(`\r${line}${step === steps ? '\n' : ''}`);
  else console.log(line);
}

function showTable(
  rows: readonly string[],
  columns: readonly string[],
  cell: (row: number, column: number) => string,
): void {
  const line = (name: string, cells: readonly string[]): string =>
    name.padEnd(20) + cells.map((text) => text.padStart(11)).join('');
  console.log(line('', columns));
  rows.forEach((name, row) =>
    console.log(
      line(
        name,
        columns.map((_, column) => cell(row, column)),
      ),
    ),
  );
}

function describe(column: ProfileColumn): string {
  if (column.type === 'number') {
    const { mean, std, min, max } = column.moments;
    return `${mean.toFixed(1)} ± ${std.toFixed(1)}, from ${min} to ${max}`;
  }
  if (column.type !== 'category') return '';
  const { categories, weights } = column.categories;
  return categories.map((category, place) => `${category} ${weights[place]}`).join(', ');
}

export function showProfile({ columns }: Profile): void {
  for (const [name, column] of Object.entries(columns)) {
    console.log(`${name.padEnd(20)} ${String(column.missing).padStart(2)} missing   ${describe(column)}`);
  }
}

/** What each species was taken for, and its precision, recall and F1. */
export function showEvaluation(evaluation: Classification): void {
  const { classNames = [], classes } = evaluation;
  const confusion = confusionMatrix(evaluation);
  const { precision, recall, f1 } = classificationMetrics(evaluation, { average: null });
  showTable(classNames, [...classNames, 'precision', 'recall', 'f1'], (species, column) =>
    column < classes
      ? String(confusion.get(species, column))
      : [precision, recall, f1][column - classes].get(species).toFixed(3),
  );
}
