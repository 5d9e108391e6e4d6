// ESLint rules for imports between the project's own files. Those of types count like any other.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import ts from 'typescript';

const pathOf = (file) => relative('.', file).replaceAll(sep, '/');

function resolveImport(file, specifier) {
  if (!specifier.startsWith('.')) return undefined;
  const stem = join(dirname(file), specifier).replace(/\.js$/, '');
  return [`${stem}.ts`, `${stem}.tsx`].map(pathOf).find(existsSync);
}

/** A rule that reports whatever `findFault(file, imported, option)` says of an import. */
const importRule = (findFault) => ({
  meta: { schema: false },
  create(context) {
    const file = pathOf(context.filename);
    return {
      'ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration'({ source }) {
        const imported = source?.value && resolveImport(file, source.value);
        const message = imported && findFault(file, imported, context.options[0]);
        if (message) context.report({ node: source, message });
      },
    };
  },
});

function findUpwardImport(file, imported, layers) {
  const [own, other] = [file, imported].map((path) => layers.findLastIndex((layer) => path.startsWith(`${layer}/`)));
  if (own < 0) return 'This file is in no layer: add its folder to LAYERS in eslint.config.mjs.';
  return other > own ? `${layers[own]} lies below ${layers[other]}, and may not import it.` : undefined;
}

const knownImports = new Map();

function importsOf(file) {
  if (!knownImports.has(file)) {
    const { importedFiles } = ts.preProcessFile(readFileSync(file, 'utf8'));
    knownImports.set(
      file,
      importedFiles.flatMap(({ fileName }) => resolveImport(file, fileName) ?? []),
    );
  }
  return knownImports.get(file);
}

function findCycle(file, imported) {
  // A map visits the entries that are added while it is read, which makes this a breadth-first search.
  const routes = new Map([[imported, [file, imported]]]);
  for (const [reached, route] of routes) {
    if (reached === file) return `These imports form a cycle: ${route.join(' → ')}.`;
    for (const next of importsOf(reached)) if (!routes.has(next)) routes.set(next, [...route, next]);
  }
  return undefined;
}

export default { rules: { layers: importRule(findUpwardImport), 'no-cycle': importRule(findCycle) } };
