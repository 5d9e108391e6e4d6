// Prepares the process of one test file.
import { register } from 'node:module';
import { register as registerTypeScript } from 'tsx/esm/api';
import './ledger.mjs';

registerTypeScript();
register('./redirect-uvu.mjs', import.meta.url);

// Node's own flag for this would also stop the test tools, so the two features are taken away by hand.
if (process.env.TEST_RESTRICTED) {
  const refuse = (what) =>
    function () {
      throw new EvalError(`${what} is forbidden here`);
    };
  WebAssembly.Module = refuse('WebAssembly');
  globalThis.Function = new Proxy(Function, { construct: refuse('Code generation') });
}
