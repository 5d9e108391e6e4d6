// Counting categories and profiling rows that are in memory, beside pandas.
import { from, lastValueFrom, of } from 'rxjs';
import { preprocessor, scanCategories, scanProfile } from 'rxjs-metrics';
import { randomFrom } from '../../test/support/tensors.js';
import { checkClose, chosenRows, headline, printTable, race, ratio, type Row } from '../harness.js';
import { startPython } from '../python.js';

const ROWS = 1_000_000;
const peer = startPython('pandas');
const random = randomFrom(1);

/** Low codes are the most common, as with real categories. */
const randomCodes = (distinct: number) => Int32Array.from({ length: ROWS }, () => distinct * random() ** 2);
const column = (data: Int32Array | Float64Array) => ({ data, shape: [ROWS] });

/** Each sample is a string of its own, as from a parser, on both sides. */
const textOf = (codes: Int32Array) => Array.from(codes, (code) => `label ${code}`);
const PYTHON_TEXT = `
import pandas as pd
text = lambda codes: pd.Series([f'label {code}' for code in codes.tolist()], dtype=object)
`;

const counts: Row[] = [];
for (const { distinct } of chosenRows([10, 1000, 500_000].map((n) => ({ distinct: n, name: `Categories of ${n}` })))) {
  const codes = randomCodes(distinct);
  const labels = textOf(codes);
  const ours = () => lastValueFrom(of(labels).pipe(scanCategories()));
  const pandas = await peer?.rival({
    tensors: { codes: column(codes) },
    setup: `${PYTHON_TEXT}labels = text(codes)`,
    work: 'counts = labels.value_counts()',
  });
  const times = await race({ ours, pandas: () => pandas?.run(1) }, { rounds: 7 });
  if (pandas) {
    const { weights, distinct: found, maxError } = await ours();
    checkClose('the heaviest', [weights[0]], await pandas.evaluate('counts.iloc[0]'), maxError / weights[0]);
    checkClose('distinct', [found], await pandas.evaluate('len(counts)'), 0.05);
  }
  const speed = pandas ? ratio(times.pandas / times.ours) : '';
  counts.push({ 'Drawn from': distinct, ms: times.ours.toFixed(0), 'Speed against `value_counts`': speed });
  if (distinct === 1000) {
    headline('`scanCategories` of a million strings', `${times.ours.toFixed(0)} ms`, speed && `${speed} pandas`);
  }
}
printTable('`scanCategories` of a million strings', counts);

for (const { name } of chosenRows([{ name: 'A million rows of 3 numbers, 2 categories and an identifier' }])) {
  const numbers = () => Float64Array.from({ length: ROWS }, () => (random() < 0.05 ? NaN : 100 * random()));
  const [a, b, c, city, shop] = [numbers(), numbers(), numbers(), randomCodes(20), randomCodes(100)] as const;
  const [cities, shops] = [city, shop].map(textOf);
  const lists = Array.from({ length: ROWS / 10_000 }, (_, list) =>
    Array.from({ length: 10_000 }, (_, place) => {
      const row = list * 10_000 + place;
      return { id: `label ${row}`, a: a[row], b: b[row], c: c[row], city: cities[row], shop: shops[row] };
    }),
  );
  const ours = () => lastValueFrom(from(lists).pipe(scanProfile({ emit: 'last' })));
  const { transform } = preprocessor(await ours());
  const pandas = await peer?.rival({
    tensors: { a: column(a), b: column(b), c: column(c), city: column(city), shop: column(shop) },
    setup: `${PYTHON_TEXT}table = pd.DataFrame(dict(id=text(np.arange(len(a))), a=a, b=b, c=c, city=text(city), shop=text(shop)))`,
    work: "table.describe(include='all')",
  });
  const times = await race(
    { ours, pandas: () => pandas?.run(1), features: () => lists.forEach(transform) },
    { rounds: 3, warmUps: 1 },
  );
  printTable(name, [
    {
      '`scanProfile`, ms': times.ours.toFixed(0),
      'Speed against `describe`': pandas ? ratio(times.pandas / times.ours) : '',
      '`preprocessor`, ms': times.features.toFixed(0),
    },
  ]);
}
peer?.stop();
