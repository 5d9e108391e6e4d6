// The expected values are those of SciPy's f.sf and beta.cdf.
import { test } from 'uvu';
import { betaCdf, fPValue } from '../../src/statistics/special-functions.js';
import { assertClose } from '../support/assertions.js';

test('the tail of F is that of SciPy, also far out and for fractional degrees', () => {
  for (const [value, above, below, expected] of [
    [1.3, 384, 1616, 0.0003751794373481134],
    [3.2, 2, 7.5, 0.09889497767641778],
    [0.4, 10, 3, 0.8809604373417219],
    [2.5, 384, 1616, 8.408899535107797e-36],
    [1.05, 1536, 1e6, 0.08471023958924281],
  ]) {
    assertClose(fPValue(value, above, below) / expected, 1, 1e-9);
  }
  assertClose([fPValue(0, 3, 4), fPValue(Infinity, 3, 4)], [1, 0]);
});

test('the beta distribution is that of SciPy', () => {
  for (const [x, a, b, expected] of [
    [0.3, 2, 5, 0.579825],
    [0.999, 1000, 1, 0.36769542477096373],
    [0.0001, 0.5, 30, 0.061487458408771414],
    [0.49, 5000, 5000, 0.02274203232457461],
  ]) {
    assertClose(betaCdf(x, a, b) / expected, 1, 1e-9);
  }
});

test.run();
