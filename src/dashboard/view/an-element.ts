import type { Rule } from '../../core/checks/index.js';

/** The rule of the element that something is mounted in. */
export const anElement: Rule = {
  expected: 'an element of a page',
  hasType: (value) =>
    typeof (value as Element | undefined)?.append === 'function' && !!(value as Element).ownerDocument,
  hint(value) {
    if (typeof document === 'undefined') return "outside a page, use serveDashboard of 'rxjs-metrics/node'";
    if (typeof value === 'string') return 'for a selector, use document.querySelector()';
    if (typeof value === 'object' && value !== null && 'current' in value) return 'for a React ref, pass its .current';
    return value === null ? 'check the selector, and that the element exists by now' : undefined;
  },
};
