import { describe, getField, keyPlace, mapFields, shapeError, typeError, within } from '../core/checks/index.js';
import { Sums } from '../tensor-tools/sums.js';
import {
  createNdarray,
  gather,
  isRecord,
  readTensor,
  sameList,
  shapeText,
  sizeOf,
  toFloat64,
  toOutput,
  type View,
} from '../core/tensor/index.js';
import type { DataViews } from './data-set.js';
import { readNumber } from './read-number.js';

/** Joins the results of one pass over a data set. Each result has been through `readAll`. */
export class EvaluationTotal {
  private count = 0;
  private readonly loss = new Sums(1);
  private readonly gradients = new Map<string, { sums: Sums; shape: readonly number[] }>();
  private readonly inputGradients: Record<string, { data: Float64Array; shape: readonly number[] }>;

  /** `inputKeys` are keys of the data set. */
  constructor(
    private readonly dataSet: DataViews,
    private readonly inputKeys: readonly string[],
  ) {
    const inputs = inputKeys.map((key) => {
      const { shape } = dataSet.views![key];
      return [key, { data: new Float64Array(sizeOf(shape)), shape }];
    });
    this.inputGradients = Object.fromEntries(inputs);
  }

  /** Gives the `Evaluation` so far. */
  add(result: unknown, rows: number): object {
    if (!isRecord(result) || result.loss === undefined || result.loss === null) {
      throw typeError(`expected evaluate to give {loss, gradients?, inputGradients?}, got ${describe(result)}`);
    }
    const loss = within('loss', () => readNumber(result.loss, 'give the mean over the batch'));
    this.loss.add(0, loss * rows);
    const count = this.count + rows;
    const gradients = within('gradients', () => this.addGradients(result.gradients, rows));
    const inputGradients = within('inputGradients', () => this.appendRows(result.inputGradients, rows));
    this.count = count;
    return { count, total: this.dataSet.rowCount, loss: this.loss.read(count)[0], gradients, inputGradients };
  }

  private addGradients(gradients: unknown, rows: number): unknown {
    // To take a missing gradient for 0 would hide a mistake; to skip it would tie the mean to the batch size.
    const sameEveryTime = 'give the same ones for every batch, with zeros for any that it does not touch';
    const missing = new Set(this.gradients.keys());

    const meanOf = (node: unknown, path: string): unknown => {
      if (node === undefined || node === null) return undefined;
      if (Array.isArray(node))
        return node.map((item, index) => within(`[${index}]`, () => meanOf(item, `${path}[${index}]`)));
      if (isRecord(node)) return mapFields(node, (field, key) => meanOf(field, `${path}[${JSON.stringify(key)}]`));

      const view = readTensor(node);
      if (this.count === 0) this.gradients.set(path, { sums: new Sums(sizeOf(view.shape)), shape: view.shape });
      const known = this.gradients.get(path);
      if (!known) throw typeError(`expected no gradient here, as in the first batch, got one; ${sameEveryTime}`);
      checkSameShape(known.shape, view, 'as in the first batch');
      missing.delete(path);
      known.sums.addEach(toFloat64(view), rows);
      return toOutput(known.sums.read(this.count + rows), known.shape);
    };

    const means = meanOf(gradients, 'gradients');
    if (missing.size === 0) return means;
    throw typeError(`expected ${[...missing][0]}, as in the first batch, got none; ${sameEveryTime}`);
  }

  private appendRows(given: unknown, rows: number): unknown {
    if (this.inputKeys.length === 0) return undefined;
    if (!isRecord(given))
      throw typeError(`expected a record with ${this.inputKeys.map(keyPlace).join(', ')}, got ${describe(given)}`);
    return mapFields(this.inputGradients, ({ data, shape }, key) => {
      const view = readTensor(getField(given, key));
      const rowShape = shape.slice(1);
      checkSameShape([rows, ...rowShape], view, 'that of the batch');
      const rowSize = sizeOf(rowShape);
      gather(view, 0, rows * rowSize, data.subarray(this.count * rowSize));
      // Rows are written once, so each total can be a view on those so far. Copies would take quadratic time.
      return createNdarray(data.subarray(0, (this.count + rows) * rowSize), [this.count + rows, ...rowShape]);
    });
  }
}

function checkSameShape(expected: readonly number[], { shape }: View, why: string): void {
  if (!sameList(expected, shape))
    throw shapeError(`expected shape ${shapeText(expected)}, ${why}, got ${shapeText(shape)}`);
}
