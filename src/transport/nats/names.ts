// The names that NATS allows, and where the parts of a large snapshot go.
import { isString, type Rule } from '../../core/checks/index.js';

const PART = /^(.+)\._part\.[01]\.\d+$/;

export const partKey = (key: string, set: number, index: number): string => `${key}._part.${set}.${index}`;

/** The key that a part belongs to, or `undefined` if this is not the key of a part. */
export const ownerOfPart = (key: string): string | undefined => PART.exec(key)?.[1];

export const aBucket: Rule = {
  expected: 'a name of up to 200 letters, digits, - and _',
  hasType: isString,
  inRange: (name: string) => /^[-\w]{1,200}$/.test(name),
};

export const aKey: Rule = {
  expected: 'a name of up to 200 letters, digits and -_/=, with single dots inside it',
  hasType: isString,
  inRange: (key: string) => key.length <= 200 && /^[-/=\w]+(\.[-/=\w]+)*$/.test(key) && !PART.test(key),
  hint: (key) => {
    if (typeof key === 'number') return `write it as 'rank-${key}'`;
    return PART.test(String(key)) ? 'this one is kept for the parts of a large snapshot' : undefined;
  },
};
