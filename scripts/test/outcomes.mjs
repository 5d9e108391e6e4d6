// uvu, with a record of what was declared and what passed. uvu alone exits 0 when a hook throws, a suite lacks
// `.run()`, an `.only` is left in, or a test rejects with something that is not an Error.
import { writeSync } from 'node:fs';
import { inspect } from 'node:util';
import * as uvu from 'uvu';

const REPORT_DESCRIPTOR = 3;
const unfinished = new Set();
const report = { passed: 0, skipped: [], problems: [] };

const asError = (thrown) => (thrown instanceof Error ? thrown : new Error(`threw ${inspect(thrown)}`));

function watchHook(addHook) {
  return (hook) =>
    addHook(async (context) => {
      try {
        await hook(context);
      } catch (thrown) {
        report.problems.push(`a hook threw: ${asError(thrown).stack}`);
        throw asError(thrown);
      }
    });
}

function watchSuite(inner) {
  function test(name, handler) {
    const entry = { name };
    unfinished.add(entry);
    inner(name, async (context) => {
      try {
        await handler(context);
      } catch (thrown) {
        throw asError(thrown);
      }
      unfinished.delete(entry);
      report.passed += 1;
    });
  }
  for (const when of ['before', 'after']) {
    test[when] = Object.assign(watchHook(inner[when]), { each: watchHook(inner[when].each) });
  }
  test.only = (name, handler) => {
    report.problems.push(`.only is left in: ${name}`);
    inner.only(name, handler);
  };
  // A skip fails in CI, unless it is marked as needing files that are not part of the project.
  test.skip = (reason) => report.skipped.push({ reason, allowedInCi: reason.startsWith('optional:') });
  test.run = inner.run;
  return test;
}

export const suite = (...args) => watchSuite(uvu.suite(...args));
export const test = suite();

process.on('exit', () => {
  writeSync(REPORT_DESCRIPTOR, JSON.stringify({ ...report, unfinished: [...unfinished].map(({ name }) => name) }));
});
