// How often `diagnose` is right, on the designs of the tests with seeds that its rules were not tuned on.
import { BROKEN } from '../../test/support/zoo/broken.js';
import { HEALTHY } from '../../test/support/zoo/healthy.js';
import { cured, findingsOf, hasFault } from '../../test/support/zoo/score.js';
import { headline, printTable, type Row } from '../harness.js';

const SEEDS = [101, 102, 103, 104, 105];

const rows = new Map<string, { runs: number; found: number; cured: number }>();
const mistakes: Row[] = [];
let alarms = 0;
for (const seed of SEEDS) {
  for (const [name, design] of Object.entries(HEALTHY)) {
    const [finding] = await findingsOf(design, seed);
    if (finding) mistakes.push({ Design: name, Seed: seed, Mistake: `found ${finding.problem}` });
    alarms += Number(finding !== undefined);
  }
  for (const [name, broken] of Object.entries(BROKEN)) {
    const { problem } = broken;
    const isFound = hasFault(await findingsOf(broken, seed), broken);
    const isCured = (await findingsOf(cured(broken), seed)).every((finding) => finding.problem !== problem);
    const row = rows.get(problem) ?? { runs: 0, found: 0, cured: 0 };
    rows.set(problem, { runs: row.runs + 1, found: row.found + Number(isFound), cured: row.cured + Number(isCured) });
    if (!isFound) mistakes.push({ Design: name, Seed: seed, Mistake: `missed ${problem}` });
  }
}
printTable(
  'Broken runs',
  [...rows].map(([problem, { runs, found, cured }]) => ({
    Problem: problem,
    Runs: runs,
    'Found, in its layer': found,
    'Gone after the advice': cured,
  })),
);
if (mistakes.length > 0) printTable('Mistakes', mistakes);
const found = [...rows.values()].reduce((sum, row) => sum + row.found, 0);
const [broken, healthy] = [BROKEN, HEALTHY].map((designs) => SEEDS.length * Object.keys(designs).length);
headline('`diagnose` on real models', `${found} of ${broken} faults found, ${alarms} false alarms in ${healthy} runs`);
