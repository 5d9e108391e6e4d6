import { formatError } from '../../core/checks/index.js';
import { positionOf } from '../../formats/tables/index.js';
import { isMetricName } from '../metric-names.js';

/** For the errors that refuse a file which is no log. */
export const FORMS_READ =
  'the forms that are read are tables such as CSV, JSON Lines, JSON, and the files of TensorBoard, MLflow and Weights & Biases';

/** A word with a number after it, as in "loss: 0.5", "loss=0.5", "'loss': 0.5" and "Epoch 1". */
const LABELLED_NUMBER = /(?<![\p{L}\w])(\p{L}[\w/@.-]{0,40})['"]? {0,8}([:= ]) {0,8}[[(]?-?\d/gu;

function hasLabelledNumber(line: string): boolean {
  const labels = [...line.matchAll(LABELLED_NUMBER)];
  return labels.some(([, word, sign]) => sign !== ' ' || positionOf(word) >= 0 || isMetricName(word));
}

/** If these first lines of a file are what a trainer prints for people, the error that says so. No option would help. */
export function consoleTextError(lines: readonly string[]): Error | undefined {
  const isRow = (line: string): boolean => /\d/.test(line) && !/[^\s\d.,;|e+-]/i.test(line);
  if (lines.some((line) => isRow(line) || /^[\s[{]*"/.test(line))) return undefined;
  const labelled = lines.filter(hasLabelledNumber).length;
  if (labelled === 0 || labelled * 4 < lines.length) return undefined;
  return formatError(
    `expected a log, got free text as a console shows it; ${FORMS_READ}; have the trainer write one of them`,
  );
}
