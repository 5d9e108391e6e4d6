import type { Rule } from '../../core/checks/index.js';

const isList = (edges: unknown): edges is ArrayLike<number> =>
  (Array.isArray(edges) || (ArrayBuffer.isView(edges) && 'length' in edges)) &&
  Array.from(edges as ArrayLike<unknown>).every((edge) => typeof edge === 'number');

/** The index of the first edge that is not above the one before, or −1. */
const firstUnsorted = (edges: ArrayLike<number>): number =>
  Array.from(edges).findIndex((edge, index) => index > 0 && !(edge > edges[index - 1]));

export const someEdges: Rule = {
  expected: 'a list of at least two numbers, each above the one before',
  hasType: isList,
  inRange: (edges: ArrayLike<number>) => edges.length >= 2 && firstUnsorted(edges) < 0,
  hint(edges) {
    if (!isList(edges)) return 'a stream has no known range, so list the edges, as in [0, 0.5, 1]';
    const index = firstUnsorted(edges);
    return index < 0 ? undefined : `edge ${index} is ${edges[index]}, after ${edges[index - 1]}`;
  },
};
