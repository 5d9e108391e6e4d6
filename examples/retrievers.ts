// Which retriever is better at "more like this"? It asks only as many queries as it takes to know.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { from, lastValueFrom, map, takeWhile } from 'rxjs';
import { rankingMetrics, scanComparison } from 'rxjs-metrics';

interface Chart {
  example_url: string;
  example_name: string;
  description: string | null;
  categories: string[];
}

console.log('Data: the Vega, Vega-Lite and Altair galleries (BSD-3-Clause), from vega-datasets.');
const charts: Chart[] = JSON.parse(
  readFileSync(new URL('../data/gallery-examples.json', import.meta.resolve('vega-datasets')), 'utf8'),
);

const documents = charts.map(({ example_url, example_name, description, categories }) => ({
  id: example_url,
  words: `${example_name} ${description ?? ''}`
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean),
  categories,
}));
type Document = (typeof documents)[number];
type Retriever = (query: Document, document: Document) => number;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const meanLength = sum(documents.map(({ words }) => words.length)) / documents.length;
const documentCounts = new Map<string, number>();
for (const word of documents.flatMap(({ words }) => [...new Set(words)])) {
  documentCounts.set(word, (documentCounts.get(word) ?? 0) + 1);
}

const sharedWords: Retriever = (query, { words }) => new Set(query.words.filter((word) => words.includes(word))).size;

const bm25: Retriever = (query, { words }) =>
  sum(
    [...new Set(query.words)].map((word) => {
      const frequency = words.filter((other) => other === word).length;
      const rarity = Math.log((documents.length + 1) / (documentCounts.get(word)! + 0.5));
      return (rarity * frequency) / (frequency + 1.2 * (0.25 + (0.75 * words.length) / meanLength));
    }),
  );

/** A chart is relevant to another if the galleries file them under one category. */
function ndcgOf(retriever: Retriever, query: Document): number | undefined {
  const others = documents.filter((document) => document !== query);
  const scored = others.map((document) => ({ id: document.id, score: retriever(query, document) }));
  return rankingMetrics({
    retrieved: scored.sort((first, second) => second.score - first.score).map(({ id }) => id),
    relevant: others
      .filter(({ categories }) => categories.some((name) => query.categories.includes(name)))
      .map(({ id }) => id),
  }).ndcg;
}

// The file is sorted. To stop early, the queries must come in random order, which a hash gives the same each time.
const hashOf = ({ id }: Document) => createHash('sha256').update(id).digest().readUInt32LE();
const queries = [...documents].sort((first, second) => hashOf(first) - hashOf(second));

const { higher, count, meanA, meanB, difference, low, high } = await lastValueFrom(
  from(queries).pipe(
    map((query) => ({ sharedWords: ndcgOf(sharedWords, query), bm25: ndcgOf(bm25, query) })),
    scanComparison({ a: 'sharedWords', b: 'bm25' }),
    takeWhile((comparison) => !comparison.higher, true),
  ),
);

const verdict = higher ? `${{ a: 'Counting shared words', b: 'BM25' }[higher]} is better` : 'Nothing is settled';
console.log(`${verdict} after ${count} of ${queries.length} queries.`);
console.log(`nDCG@10: shared words ${meanA.toFixed(3)}, BM25 ${meanB.toFixed(3)}`);
console.log(`Difference: ${difference.toFixed(3)} (95 % interval ${low.toFixed(3)} to ${high.toFixed(3)})`);
assert.ok(higher === 'b' && count < queries.length);
