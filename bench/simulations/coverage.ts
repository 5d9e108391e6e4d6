// How often an interval holds the truth, and how often and how soon a comparison is settled. The seeds are not the tests'.
import { createHash } from 'node:crypto';
import { coverageOf, populations } from '../../test/support/coverage.js';
import {
  apart,
  equalMeans,
  exchangeable,
  medianCount,
  runsOf,
  settledShare,
} from '../../test/support/paired-scores.js';
import { chosenRows, printTable, type Row } from '../harness.js';

const TRIALS = 2000;
/** Where one trial takes milliseconds. */
const FEWER_TRIALS = 400;
const RUNS = 1000;
const LEAST_COVERAGE = 0.92;
const COLUMNS = [
  ['30', 30, 'equal'],
  ['300', 300, 'equal'],
  ['10,000', 10_000, 'equal'],
  ['100, uneven weights', 100, 'uneven'],
  ['100, decayed', 100, 'decayed'],
] as const;

const percent = (share: number): string => `${(100 * share).toFixed(1)} %`;
const seedOf = (text: string): number => createHash('md5').update(text).digest().readUInt32LE();

const coverages = chosenRows(populations).map((population) => {
  const row: Row = { Statistic: population.name };
  const isSlow = /macro|weighted|balanced|matthews|kappa/.test(population.name);
  for (const [heading, size, weighing] of COLUMNS) {
    const trials = isSlow || size > 1000 ? FEWER_TRIALS : TRIALS;
    const { covered, width } = coverageOf(population, {
      size,
      weighing,
      trials,
      seed: seedOf(population.name + heading),
    });
    row[`n = ${heading}`] = `${percent(covered)}, ${width.toFixed(1)}×`;
    if (covered < LEAST_COVERAGE) process.exitCode = 1;
  }
  return row;
});
printTable(
  `95 % intervals that held the truth in ${FEWER_TRIALS} or ${TRIALS} trials, and their width over the narrowest margin that would`,
  coverages,
);

const scorings = Object.entries({ ...exchangeable, ...equalMeans, '0.3 std apart': apart });
const verdicts = chosenRows(scorings.map(([name, scoring]) => ({ name: `Comparison of ${name}`, scoring }))).map(
  ({ name, scoring }) => {
    const ends = runsOf(scoring, { runs: RUNS, seed: seedOf(name) });
    return { Scores: name, Settled: percent(settledShare(ends)), 'Median items': medianCount(ends) };
  },
);
printTable(`\`higher\` in ${RUNS} runs of up to 2,000 items`, verdicts);
