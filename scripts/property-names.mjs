import { relative } from 'node:path';
import ts from 'typescript';

/** What these declare is stored, sent to other threads or pages, exported by WebAssembly or handed to users. */
const SEEN_OUTSIDE = [
  /^src\/stats\/(storage\/|quantiles\/types|\w+\/stored)/,
  /^src\/(formats\/(wire|stats)\/|charting\/|kernels\/simd|tensor\/ndarray)/,
  /^operators\/ports\/protocol/,
  /^integrations\/(dashboard\/recording\/updates|cli\/summary\/stats-)/,
];

const inProject = (path) => relative('.', path).replaceAll('\\', '/');

/** Whether a file was written here, and not by another project or a generator. */
export const isOurs = (path) => !/(^|\/)(node_modules|generated)\//.test(inProject(path));

function isInternal(declaration) {
  const { fileName } = declaration.getSourceFile();
  return isOurs(fileName) && !SEEN_OUTSIDE.some((pattern) => pattern.test(inProject(fileName)));
}

/** The declarations of the property that `name` stands for: none if they are unknown, `undefined` if it is no property. */
function declarationsOf(name, checker) {
  const { parent } = name;
  const inType = (type) => checker.getNonNullableType(type).getProperty(name.text)?.declarations ?? [];
  if (ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent)) {
    const isProperty = !parent.dotDotDotToken && name === (parent.propertyName ?? parent.name);
    return isProperty ? inType(checker.getTypeAtLocation(parent.parent)) : undefined;
  }
  if (name !== parent.name) return undefined;
  if (ts.isPropertyAccessExpression(parent)) return checker.getSymbolAtLocation(name)?.declarations ?? [];
  if (ts.isObjectLiteralExpression(parent.parent)) {
    const expected = checker.getContextualType(parent.parent);
    return expected ? inType(expected) : [parent];
  }
  const isMember = ts.isClassElement(parent) || ts.isTypeElement(parent);
  return isMember || ts.isParameterPropertyDeclaration(parent, parent.parent) ? [parent] : undefined;
}

// The strings of the integrations are tags, flags and the like, and never keys of the core.
const mayBeKey = (node, file) =>
  ts.isStringLiteralLike(node) && !ts.isLiteralTypeNode(node.parent) && !file.startsWith('integrations/');

/**
 * The names of the program's properties. Each `foreign` one comes with a file that has it as a string, or as a property
 * that is not only ours.
 */
export function propertyNames(program) {
  const checker = program.getTypeChecker();
  const foreign = new Map();
  const own = new Set();
  for (const path of program.getRootFileNames().filter(isOurs)) {
    const file = inProject(path);
    const visit = (node) => {
      const declarations = ts.isIdentifier(node) ? declarationsOf(node, checker) : undefined;
      if (declarations?.length > 0 && declarations.every(isInternal)) own.add(node.text);
      else if (declarations || mayBeKey(node, file)) foreign.set(node.text, file);
      ts.forEachChild(node, visit);
    };
    visit(program.getSourceFile(path));
  }
  return { foreign: [...foreign], own: [...own] };
}
