// A report is made to be sent to others, so it does not tell where its runs or their data were kept.
import { isAbsolute, sep } from 'node:path';
import type { Params, ParamValue } from '../../runs/logs/run-details.js';

const MOST_PARTS = 8;
const WORD_START = /(?<![^\s"'=,;:([{])/;
/** `file://`, a drive, `\\` or `/`, but not the `//` of a web address. */
const ROOT = /(?:file:\/\/|[a-z]:[\\/]|\\\\|(?!(?<=:)\/\/[^/])\/)[\\/]*/;
const PARTS = /[^\s"',;)\]}\\/][^\s"',;)\]}]*/;
const PATH_IN_TEXT = new RegExp(WORD_START.source + ROOT.source + PARTS.source, 'gi');
/** A text that is one path may have spaces in it, unless a flag or another path follows one. */
const ONE_PATH = new RegExp(`^${ROOT.source}(?!.*\\s[-\\\\/])[^\\s"=,;\\\\/][^\\n"=,;]*$`, 'i');

/** Each absolute path in a text is cut to its last part, or to that many. */
export function withoutPaths(text: string, kept = 1): string {
  const endOf = (path: string): string => `…/${path.split(/[\\/]/).filter(Boolean).slice(-kept).join('/')}`;
  return ONE_PATH.test(text) ? endOf(text) : text.replace(PATH_IN_TEXT, endOf);
}

/** The parameters of each run, whose paths keep only as many of their last parts as tell a parameter's values apart. */
export function paramsWithoutPaths(runs: readonly Params[]): Params[] {
  const kept = new Map<string, number>();
  for (const name of new Set(runs.flatMap(Object.keys))) {
    const texts = [...new Set(runs.map((params) => params[name]))].filter((value) => typeof value === 'string');
    let parts = 1;
    while (parts < MOST_PARTS && new Set(texts.map((text) => withoutPaths(text, parts))).size < texts.length) parts++;
    kept.set(name, parts);
  }
  const shorten = ([name, value]: [string, ParamValue]): [string, ParamValue] => [
    withoutPaths(name),
    typeof value === 'string' ? withoutPaths(value, kept.get(name)) : value,
  ];
  return runs.map((params) => Object.fromEntries(Object.entries(params).map(shorten)));
}

/** Names that are absolute paths keep only as many of their last parts as tell all names apart. */
export function relativeNames(names: readonly string[]): string[] {
  const parts = names.map((name) => (isAbsolute(name) ? name.split(sep).filter(Boolean) : [name]));
  const longest = Math.max(...parts.map(({ length }) => length));
  for (let kept = 1; kept <= longest; kept++) {
    const shortened = parts.map((own) => own.slice(-kept).join('/'));
    if (new Set(shortened).size === names.length) return shortened;
  }
  return parts.map((own, index) => `${own.at(-1)} (${index + 1})`);
}
