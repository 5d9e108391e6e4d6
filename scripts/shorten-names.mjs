// A Rollup plugin that shortens the properties in shortened-names.txt, which takes 3 % off an app's bundle. An app's
// own minifier cannot, as it cannot tell who else reads them. The list has the most used first. A name may join it only
// if no user, file, thread or dependency ever sees it; the build fails on those that it can tell are seen.
import { readdirSync, readFileSync } from 'node:fs';
import { transform } from 'esbuild';
import ts from 'typescript';
import { isOurs } from './property-names.mjs';

const LETTERS = [...'tenrsioaculdpfhmgyvbxwkjqzASTNFMERIOPCDLBUWVKHGJQXYZ'];
const LIST = 'scripts/shortened-names.txt';

/** The members of every public type, each with its file. */
function publicNames(typesFolder) {
  const found = new Map();
  for (const file of readdirSync(typesFolder).filter((name) => name.endsWith('.d.ts'))) {
    const visit = (node) => {
      const isPrivate = node.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.PrivateKeyword);
      if ((ts.isTypeElement(node) || ts.isClassElement(node)) && !isPrivate) found.set(node.name?.text, file);
      ts.forEachChild(node, visit);
    };
    visit(ts.createSourceFile(file, readFileSync(`${typesFolder}/${file}`, 'utf8'), ts.ScriptTarget.Latest));
  }
  return found;
}

/** `compiled` is the output of scripts/compile.mjs. The declarations in `typesFolder` must have been written first. */
export function shortenNames(compiled, typesFolder) {
  let options;
  return {
    name: 'shorten-names',
    buildStart() {
      const { foreign, own } = JSON.parse(readFileSync(`${compiled}/names.json`, 'utf8'));
      const seen = new Map([...foreign, ...publicNames(typesFolder)]);
      const names = readFileSync(LIST, 'utf8').trim().split(/\s+/);
      for (const name of names) {
        if (seen.has(name)) this.error(`"${name}" is not internal in ${seen.get(name)}; take it out of ${LIST}`);
      }
      const pairs = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
      const free = [...LETTERS, ...pairs].filter((name) => !seen.has(name) && !own.includes(name));
      const mangleCache = Object.fromEntries(names.map((name, rank) => [name, free[rank]]));
      options = { mangleProps: new RegExp(`^(${names.join('|')})$`), mangleCache };
    },
    transform: async (code, id) => (isOurs(id) ? (await transform(code, options)).code : undefined),
  };
}
