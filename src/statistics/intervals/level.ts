import type { Rule } from '../../core/checks/index.js';

export const DEFAULT_LEVEL = 0.95;

export const aLevel: Rule = {
  expected: 'a number above 0 and below 1, such as 0.9, 0.95 or 0.99',
  hasType: (value) => typeof value === 'number',
  inRange: (level: number) => level > 0 && level < 1,
  hint: (level) =>
    typeof level === 'number' && level > 1 && level < 100 ? `for ${level} %, pass ${level} / 100` : undefined,
};
