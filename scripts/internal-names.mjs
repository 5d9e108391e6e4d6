// An app's minifier cannot shorten the names of properties, as it cannot tell who else reads them. The compiler can.
import { relative } from 'node:path';
import ts from 'typescript';

const CORE = /^src\/(checks|tensor|kernels|stats|scaling)\//;
/** What these declare is stored, cloned to other threads, exported by WebAssembly or handed to users. */
const SEEN_OUTSIDE = /^src\/(stats\/storage\/|stats\/quantiles\/types|kernels\/simd|tensor\/ndarray)/;

/** Whether a file was written here, and not by another project or a generator. */
export const isOurs = (path) => !/node_modules|generated/.test(relative('.', path));

const pathOf = (node) => relative('.', node.getSourceFile().fileName).replaceAll('\\', '/');
const isOfClass = (node) => ts.isClassElement(node) || ts.isParameterPropertyDeclaration(node, node.parent);

function isInternal(declaration) {
  const path = pathOf(declaration);
  // The members of a const enum are gone after compiling.
  if (SEEN_OUTSIDE.test(path) || ts.isEnumMember(declaration)) return false;
  return CORE.test(path) || (isOfClass(declaration) && !declaration.getSourceFile().isDeclarationFile);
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
  return isOfClass(parent) || ts.isTypeElement(parent) ? [parent] : undefined;
}

/**
 * Sorts the names of the program's properties. One is `internal` if each use of it is of a property that the core
 * or a class of ours declares, and it is never written as a string. Those come in the order of how much the core uses them, and may still be in a public type.
 */
export function internalNames(program) {
  const checker = program.getTypeChecker();
  const uses = new Map();
  const others = new Set();
  function visit(node) {
    if (ts.isStringLiteralLike(node) && !ts.isLiteralTypeNode(node.parent)) others.add(node.text);
    const declarations = ts.isIdentifier(node) ? declarationsOf(node, checker) : undefined;
    if (declarations?.length > 0 && declarations.every(isInternal)) {
      uses.set(node.text, (uses.get(node.text) ?? 0) + Number(CORE.test(pathOf(node))));
    } else if (declarations) others.add(node.text);
    ts.forEachChild(node, visit);
  }
  for (const file of program.getRootFileNames().filter(isOurs)) visit(program.getSourceFile(file));
  const internal = [...uses.keys()].filter((name) => !others.has(name)).sort((a, b) => uses.get(b) - uses.get(a));
  return { internal, others: [...others].filter((name) => name.length <= 2) };
}
