// Makes a test's process like a page under a strict Content-Security-Policy. Node's own flag for this would also stop
// the test tools, so the two features are taken away by hand.
const refuse = (what) =>
  function () {
    throw new EvalError(`${what} is forbidden here`);
  };
WebAssembly.Module = refuse('WebAssembly');
globalThis.Function = new Proxy(Function, { construct: refuse('Code generation') });
