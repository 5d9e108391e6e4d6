import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose } from '../support/assertions.js';
import { runCommand } from '../support/command.js';
import { folderWith } from '../support/logs.js';

// The command inherits it.
process.env.COLUMNS = '70';

/** For each model, the accuracies of each of its seeds. */
async function compare(models: Record<string, number[][]>, flags: string[] = []) {
  const files = Object.entries(models).flatMap(([model, seeds]) =>
    seeds.flatMap((values, seed) => [
      [`${model}-${seed}/config.json`, JSON.stringify({ model, seed })],
      [`${model}-${seed}/log.csv`, `step,accuracy\n${values.map((value, step) => `${step},${value}\n`).join('')}`],
    ]),
  );
  const args = ['compare', folderWith(Object.fromEntries(files)), '--group-by', 'model', ...flags];
  const { status, stdout, stderr } = await runCommand(args);
  assert.equal([status, stderr], [0, '']);
  return stdout;
}

const ending = (last: number) => (best: number) => [best, last];
const models = {
  wide: [0.82, 0.85, 0.83].map(ending(0.7)),
  deep: [0.8, 0.84, 0.79, 0.83].map(ending(0.75)),
  small: [0.6, 0.61].map(ending(0.5)),
};

test("each group's difference from the best has the interval and p-value of SciPy's Welch test", async () => {
  const [wide, deep, small] = JSON.parse(await compare(models, ['--json'])).map(({ againstBest }) => againstBest);
  assert.is(wide, null);
  // ttest_ind(group, wide, equal_var=False)
  assertClose(Object.values(deep), [0.815 - 2.5 / 3, -0.0565123666483, 0.0198456999817, 0.271258197396], 1e-9);
  assertClose(Object.values(small), [0.605 - 2.5 / 3, -0.261273750496, -0.19539291617, 0.000242391608269], 1e-9);
  assert.match(await compare(models, ['--csv']), `,${Object.values(deep).join()}\n`);
});

test('it says which groups the seeds cannot tell from the best, and that the last values have another order', async () => {
  const text = await compare(models);
  assert.match(text, '\nThe seeds cannot tell model=deep from the best, model=wide.\n');
  assert.match(text.replaceAll('\n', ' '), 'By the last value the order differs: model=deep, model=wide, model=small.');
  assert.ok(
    text.split('\n').every((line) => line.length <= 70),
    text,
  );
});

test('there is no note where all is clear, and seeds that agree exactly are no error', async () => {
  assert.not.match(await compare({ wide: models.wide, small: models.small }), /seeds|order/);
  const text = await compare({ a: [[0.9], [0.9]], b: [[0.9], [0.9]], c: [[0.5], [0.5]] });
  assert.match(text, /-0.4 \(-0.4 to -0.4\)\n\nThe seeds cannot tell model=b from the best, model=a.\n$/);
});

test('a best group of one run proves nothing', async () => {
  const lucky = { lucky: [[0.99]], small: models.small };
  assert.match(await compare(lucky), 'add seeds for model=lucky.');
  assert.ok(JSON.parse(await compare(lucky, ['--json'])).every(({ againstBest }) => againstBest === null));
});

test.run();
