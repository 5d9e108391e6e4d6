// A module hook that hands tests the ledger's view of uvu.
const ledger = new URL('./ledger.mjs', import.meta.url).href;

export function resolve(specifier, context, nextResolve) {
  if (specifier === 'uvu' && context.parentURL !== ledger) return { url: ledger, shortCircuit: true };
  return nextResolve(specifier, context);
}
