// A Rollup plugin that gives the core's internal properties short names, which takes 3 % off an app's bundle.
import { readdirSync, readFileSync } from 'node:fs';
import { transform } from 'esbuild';
import ts from 'typescript';
import { isOurs } from './internal-names.mjs';

const LETTERS = [...'tenrsioaculdpfhmgyvbxwkjqzASTNFMERIOPCDLBUWVKHGJQXYZ'];

/** The names of the members of every public type. */
function publicNames(typesFolder) {
  const names = new Set();
  function visit(node) {
    if (ts.isTypeElement(node) || ts.isClassElement(node)) names.add(node.name?.text);
    ts.forEachChild(node, visit);
  }
  for (const file of readdirSync(typesFolder).filter((name) => name.endsWith('.d.ts'))) {
    visit(ts.createSourceFile(file, readFileSync(`${typesFolder}/${file}`, 'utf8'), ts.ScriptTarget.Latest));
  }
  return names;
}

/** `compiled` is the output of scripts/compile.mjs. The declarations in `typesFolder` must have been written first. */
export function shortenNames(compiled, typesFolder) {
  let options;
  return {
    name: 'shorten-names',
    buildStart() {
      const { internal, others } = JSON.parse(readFileSync(`${compiled}/names.json`, 'utf8'));
      const kept = publicNames(typesFolder);
      const names = internal.filter((name) => !kept.has(name));
      const pairs = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
      const free = [...LETTERS, ...pairs].filter((name) => !others.includes(name) && !kept.has(name));
      const mangleCache = Object.fromEntries(names.map((name, rank) => [name, free[rank]]));
      options = { mangleProps: new RegExp(`^(${names.join('|')})$`), mangleCache };
    },
    transform: async (code, id) => (isOurs(id) ? (await transform(code, options)).code : undefined),
  };
}
