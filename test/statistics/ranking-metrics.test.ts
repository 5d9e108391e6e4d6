import { readFileSync } from 'node:fs';
import { lastValueFrom, map, of } from 'rxjs';
import { rankingMetrics, scanMoments } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertThrows } from '../support/assertions.js';

const { rankings } = JSON.parse(readFileSync('test/statistics/fixtures/uncertainty-cases.json', 'utf8'));

test('it agrees with scikit-learn and torchmetrics, also for a list shorter than k', () => {
  for (const { k, gains, ...expected } of rankings) {
    const found = rankingMetrics({ retrieved: [...gains.keys()], relevant: { ...gains } }, { k });
    assert.equal(Object.keys(found), Object.keys(expected));
    // torchmetrics works in float32.
    for (const name in expected) assertClose(found[name], expected[name], name === 'ndcg' ? 1e-14 : 1e-6, name);
  }
});

test('relevant ids may be a list, a set, a map or a record, and ids go by their text', () => {
  const expected = { precision: 0.1, recall: 0.5, hit: 1, reciprocalRank: 0.5, averagePrecision: 0.25 };
  const ndcg = 1 / Math.log2(3) / (1 + 1 / Math.log2(3));
  const forms = [[7, 8, 8], new Set(['7', '8']), new Map([7, 8].map((id) => [id, 1])), { 7: 1, 8: 1, 3: 0, 4: -1 }];
  for (const relevant of forms) {
    assert.equal(rankingMetrics({ retrieved: Int32Array.of(3, 7, 4), relevant }), { ...expected, ndcg });
  }
  assert.is(rankingMetrics({ retrieved: ['constructor'], relevant: { a: 1 } }).hit, 0);
});

test('a repeated id earns nothing more, and takes a place', () => {
  const scoreOf = (retrieved: string[]) => rankingMetrics({ retrieved, relevant: ['a', 'b'] }, { k: 3 });
  assert.equal(scoreOf(['a', 'a', 'b']), scoreOf(['a', 'other', 'b']));
  assert.is(scoreOf(['a', 'a', 'a', 'b']).recall, 0.5);
});

test('a query with nothing relevant stays out of a mean, and one with no results counts as 0', async () => {
  const queries$ = of(
    { retrieved: ['a'], relevant: [] },
    { retrieved: ['a'], relevant: ['a'] },
    { retrieved: [], relevant: ['a'] },
  );
  const { ndcg } = await lastValueFrom(
    queries$.pipe(
      map((query) => rankingMetrics(query)),
      scanMoments(),
    ),
  );
  assert.equal([ndcg!.count, ndcg!.mean], [2, 0.5]);
});

test('what is no query is an error that says what to give', () => {
  const fails = (query: any, options: any, name: string, fact: string) =>
    assertThrows(() => rankingMetrics(query, options), name, 'rankingMetrics', fact);
  fails(['a'], ['a'], 'TypeError', 'options');
  fails({ retrieved: [], relevant: [] }, 5, 'TypeError', 'pass {k: 5}');
  fails({ retrieved: [], relevant: [] }, 0, 'TypeError', 'map((query) =>');
  fails(['a'], undefined, 'TypeError', '{retrieved, relevant}');
  fails({ retrieved: 'abc', relevant: [] }, undefined, 'TypeError', 'retrieved to be a list');
  fails({ retrieved: [], relevant: 'abc' }, undefined, 'TypeError', 'a list of ids or a record of gains');
  fails({ retrieved: [{ id: 1 }], relevant: [1] }, undefined, 'TypeError', 'map each result to its id');
  fails({ retrieved: [], relevant: { a: '2' } }, undefined, 'TypeError', 'gain of "a"');
  fails({ retrieved: [], relevant: { a: NaN } }, undefined, 'RangeError', 'finite');
  fails({ retrieved: [], relevant: [] }, { k: 0 }, 'RangeError', 'positive integer');
});

test.run();
