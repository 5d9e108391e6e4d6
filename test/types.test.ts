import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { filesIn } from './support/snippets.js';
import { typeErrorsOf } from './support/type-errors.js';

test('types infer as test/types says, and the examples compile', () => {
  assert.equal(typeErrorsOf([...filesIn('test/types', '.ts'), ...filesIn('examples', '.ts')]), []);
});

test.run();
