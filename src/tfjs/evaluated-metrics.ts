import { describe, typeError } from '../core/checks/index.js';
import { isRecord, isTensor } from '../core/tensor/index.js';
import { download } from '../training/read-all.js';

const isScalar = (field: unknown): field is object =>
  isTensor(field) && (field as { shape?: readonly number[] }).shape?.length === 0;

/** The numbers of what `evaluate` gave. They join `logged`, the metrics of TF.js, and so must have other names. */
export async function evaluatedMetrics(result: unknown, logged: object): Promise<Record<string, number>> {
  if (result === undefined) return {};
  const fields = Object.entries(isRecord(result) ? result : {});
  const numbers = fields.filter(([, field]) => typeof field === 'number' || isScalar(field));
  if (numbers.length === 0) {
    const advice = 'subscribe' in Object(result) ? 'give lastValueFrom() of it' : 'name each value, as in {f1: 0.9}';
    throw typeError(`expected evaluate to give a record of numbers, got ${describe(result)}; ${advice}`);
  }
  const [taken] = numbers.find(([name]) => Object.hasOwn(logged, name)) ?? [];
  if (taken !== undefined) {
    throw typeError(`expected evaluate to give new names, got ${describe(taken)}, which TF.js logs too; rename it`);
  }
  const reads = numbers.map(async ([name, field]) => [name, isScalar(field) ? await download(field) : field]);
  return Object.fromEntries(await Promise.all(reads));
}
