// Real TF.js models on real data. `npm run bench -- diagnosis` runs the same designs with other seeds.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { BROKEN } from '../support/zoo/broken.js';
import { HEALTHY } from '../support/zoo/healthy.js';
import { cured, findingsOf, hasFault } from '../support/zoo/score.js';

const SEED = 1;

for (const [name, design] of Object.entries(HEALTHY)) {
  test(`nothing is found in ${name}`, async () => assert.equal(await findingsOf(design, SEED), []));
}

for (const [name, broken] of Object.entries(BROKEN)) {
  test(`${broken.problem} is found in ${name}, and goes when the advice is followed`, async () => {
    const findings = await findingsOf(broken, SEED);
    const messages = findings.map(({ message }) => message).join('\n');
    assert.ok(hasFault(findings, broken), messages);
    assert.match(messages, broken.advice);
    assert.equal(await findingsOf(cured(broken), SEED), []);
  });
}

test('a cause comes before its effects, or in their place', async () => {
  const problemsOf = async (name: string) => (await findingsOf(BROKEN[name], SEED)).map(({ problem }) => problem);
  assert.equal(await problemsOf('body mass in grams'), ['unscaled-inputs']);
  assert.equal(await problemsOf('a negative bias'), ['dead-units']);
  assert.equal(await problemsOf('a missing value'), ['non-finite', 'diverged']);
  assert.equal((await problemsOf('a linear model past its stable rate')).slice(-2), [
    'exploding-gradients',
    'diverged',
  ]);
  assert.is((await problemsOf('units killed by large steps'))[0], 'updates-too-large');
});

test.run();
