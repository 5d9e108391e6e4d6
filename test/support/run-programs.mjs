// Runs each `<folder>.js` that is named, in its folder and in turn, and prints what came of them as JSON. One process
// loads the libraries once, where a process for each would spend nearly all its time on that.
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

const RESULT_DESCRIPTOR = 3;
let result;
const fail = (error) => result.errors.push(String(error?.stack ?? error));
process.on('uncaughtException', fail);
process.stdout.write = (text) => {
  result.stdout += text;
  return true;
};

for (const folder of process.argv.slice(2)) {
  result = { folder, stdout: '', errors: [] };
  process.chdir(folder);
  let hasSettled = false;
  // 'beforeExit' comes again only if the event loop has had work, and on Node 24 an import may give it none.
  await setImmediate();
  import(pathToFileURL(`${folder}.js`).href).catch(fail).finally(() => (hasSettled = true));
  // This is when a process of its own would have ended.
  await once(process, 'beforeExit');
  if (!hasSettled) fail('it ended with an await that never settled');
  writeSync(RESULT_DESCRIPTOR, `${JSON.stringify(result)}\n`);
}
