import { isAlias, isMap, isScalar, isSeq, Lexer, parseDocument, type YAMLMap } from 'yaml';
import { formatError, isObject, setField } from '../../../core/checks/index.js';
import type { Params } from '../run-details.js';
import { DEEPEST_PARAMS, flattenParams, MOST_PARAM_CHARACTERS, tooDeep } from './param-values.js';

/** YAML's own tags, and those of Python's that stand for a plain list or mapping. */
const PLAIN_TAG =
  /^tag:yaml\.org,2002:(str|int|float|bool|map|seq|python\/(tuple|unicode|object:argparse\.Namespace))$/;
/** What a value counts for beside its text, so that many short ones reach the limit too. */
const CHARACTERS_PER_VALUE = 8;

/** No tag is ever run: a value with a tag of Python's, or any other, is passed over. */
export function parseYamlParams(source: string): Params {
  // YAML allows a lone CR as a line end, and the parser does not.
  const text = source.replace(/\r\n?/g, '\n');
  checkBrackets(text);
  // The check for repeated keys takes quadratic time.
  const { contents, errors } = parseDocument(text, { uniqueKeys: false, resolveKnownTags: false, prettyErrors: false });
  const [error] = errors;
  if (error?.code === 'RESOURCE_EXHAUSTION') throw tooDeep();
  if (error) {
    // What the parser quotes after its reason may be part of a secret.
    const [reason] = error.message.split(/: | \\/);
    throw formatError(`line ${text.slice(0, error.pos[0]).split('\n').length}: expected YAML: ${reason}`);
  }
  return flattenParams(new PlainValues().of(contents, 0));
}

/** The parser takes seconds over a file of nothing but opening brackets. */
function checkBrackets(text: string): void {
  let depth = 0;
  for (const token of new Lexer().lex(text)) {
    if (token === ']' || token === '}') depth--;
    if ((token === '[' || token === '{') && ++depth > DEEPEST_PARAMS) throw tooDeep();
  }
}

/** Makes plain values of the nodes of one document, and counts what its aliases would expand to. */
class PlainValues {
  private readonly anchors = new Map<string, { value: unknown; size: number }>();
  private size = 0;

  of(node: unknown, depth: number): unknown {
    if (depth > DEEPEST_PARAMS) throw tooDeep();
    if (isAlias(node)) {
      // An anchor is known once its node has ended, so an alias inside that node stands for nothing.
      const anchored = this.anchors.get(node.source);
      this.grow(anchored?.size ?? 0);
      return anchored?.value;
    }
    if (!isScalar(node) && !isMap(node) && !isSeq(node)) return undefined;
    const sizeBefore = this.size;
    this.grow(CHARACTERS_PER_VALUE + (isScalar(node) ? String(node.value).length : 0));
    let value: unknown;
    if (isScalar(node)) value = node.value;
    else if (isMap(node)) value = this.mapping(node, depth);
    else value = node.items.map((item) => this.of(item, depth + 1));
    if (node.tag !== undefined && !PLAIN_TAG.test(node.tag)) value = undefined;
    if (node.anchor) this.anchors.set(node.anchor, { value, size: this.size - sizeBefore });
    return value;
  }

  private mapping({ items }: YAMLMap, depth: number): Record<string, unknown> {
    const own: Record<string, unknown> = {};
    const merged: unknown[] = [];
    for (const item of items) {
      const key = this.of(item.key, depth + 1);
      const value = this.of(item.value, depth + 1);
      if (key === '<<') merged.push(value);
      else if (key !== undefined && typeof key !== 'object') setField(own, String(key), value);
    }
    for (const [key, value] of merged.flat().filter(isObject).flatMap(Object.entries)) {
      if (!Object.hasOwn(own, key)) setField(own, key, value);
    }
    return own;
  }

  private grow(size: number): void {
    this.size += size;
    if (this.size <= MOST_PARAM_CHARACTERS) return;
    throw formatError(
      'expected parameters of at most 8 MiB, got aliases that expand past it; move the file away from the log',
    );
  }
}
