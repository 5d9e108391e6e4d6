import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import type { Moments } from 'rxjs-metrics';
import { decodeStats, decodeTensor, encodeTensor, type Dl4jNormalizer } from 'rxjs-metrics/formats';
import { readBatches } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { sampleFolder } from '../support/samples.js';

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

function assertSameValues(actual: Iterable<number>, expected: (number | string)[]) {
  const spell = (value: number) => (Object.is(value, -0) ? '-0' : String(value));
  assert.equal([...actual].map(spell), expected.map(Number).map(spell));
}

function assertArray(bytes: Uint8Array, expected: any, key?: string) {
  const tensor = decodeTensor(bytes, { key });
  assert.equal(tensor.shape, expected.shape);
  assertSameValues(tensor.data, expected.values);
}

const numpy = sampleFolder(test, 'numpy');
const numpyAnswers: Record<string, any> = numpy ? readJson(join(numpy, 'expected.json')).files : {};
const REFUSALS: Record<string, string> = {
  'unsupported_complex.npy': 'complex',
  'unsupported_object.npy': 'pickled',
  'unsupported_record.npy': 'structured dtype',
  'unsupported_text.npy': 'strings',
  'int64.npy': '9223372036854775807',
  'uint64.npy': '18446744073709551615',
  'no_arrays.npz': 'an empty zip file',
};

for (const [name, expected] of Object.entries(numpyAnswers)) {
  test(`${name} from NumPy gives its values or a clear refusal`, async () => {
    const path = join(numpy!, name);
    const bytes = readFileSync(path);
    if (REFUSALS[name]) {
      assertThrows(() => decodeTensor(bytes), 'FormatError', REFUSALS[name]);
      return assertFails(readBatches(path), 'FormatError', REFUSALS[name]);
    }
    const arrays: [string | undefined, any][] = expected.arrays
      ? Object.entries(expected.arrays)
      : [[undefined, expected]];
    for (const [key, array] of arrays) {
      assertArray(bytes, array, key);
      if (array.shape.length === 0) continue;
      const batches = await collect(readBatches(path, { key, batchSize: 3 }));
      assertSameValues(
        batches.flatMap((batch) => [...batch.data]),
        array.values,
      );
    }
  });
}

for (const name of Object.keys(numpyAnswers).filter((name) => /^(stats|sklearn)_/.test(name))) {
  test(`${name} from NumPy gives its statistics`, () => {
    const { mean, mean_, std, var_ } = numpyAnswers[name].arrays;
    const stats = decodeStats<Moments>(readFileSync(join(numpy!, name)));
    assert.equal([stats.count, plain(stats.mean)], [4, (mean ?? mean_).values]);
    assert.equal(plain(std ? stats.std : stats.variance), (std ?? var_).values);
  });
}

const nd4j = sampleFolder(test, 'nd4j');
for (const name of nd4j ? readdirSync(nd4j).filter((name) => !name.endsWith('.json')) : []) {
  test(`${name} from ND4J gives its values or a clear refusal`, () => {
    const bytes = readFileSync(join(nd4j!, name));
    const { array, normalizer, coefficients } = readJson(join(nd4j!, `${name}.expected.json`));
    if (array) {
      assertArray(bytes, array);
      const isAsWeWrite = array.allocationModes[0] === 'MIXED_DATA_TYPES' && array.dtype !== 'HALF';
      if (isAsWeWrite) assert.equal(Buffer.from(encodeTensor(decodeTensor(bytes), 'nd4j')), bytes);
      return;
    }
    assertArray(unzipSync(bytes)['coefficients.bin'], coefficients);
    if (!normalizer) return assertThrows(() => decodeStats(bytes), 'FormatError', 'no normalizer');
    const { features, labels } = decodeStats<Dl4jNormalizer>(bytes);
    const { mean, std } = normalizer.features;
    assert.equal([plain(features.mean), plain(features.std), labels], [mean.values, std.values, undefined]);
  });
}

test.run();
