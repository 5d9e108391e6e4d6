import { describe, isObject, type Rule } from '../../core/checks/index.js';

/** The parameters of each run, by the name of its stream. */
export type DashboardParams = Readonly<Record<string, Readonly<Record<string, number | string | boolean>> | undefined>>;

function findFault(params: unknown): string | undefined {
  for (const [stream, ofRun] of Object.entries(params as object)) {
    if (ofRun === undefined) continue;
    if (!isObject(ofRun)) return `${describe(stream)} has ${describe(ofRun)}, so put that under the name of a stream`;
    const odd = Object.entries(ofRun).find(([, value]) => !['number', 'string', 'boolean'].includes(typeof value));
    if (odd) return `${describe(odd[0])} of ${describe(stream)} is ${describe(odd[1])}, so flatten it or make it text`;
  }
  return undefined;
}

/** The rule of the option `params`. */
export const someParams: Rule = {
  expected: 'a record of numbers, strings and booleans for each stream, such as { baseline: { lr: 0.1 } }',
  hasType: (params) => isObject(params) && findFault(params) === undefined,
  hint: (params) => (isObject(params) ? findFault(params) : undefined),
};
