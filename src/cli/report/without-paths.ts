// A report is made to be sent to others, so it does not tell where its runs or their data were kept.
import { isAbsolute, sep } from 'node:path';

const WORD_START = /(?<![^\s"'=,;:([{])/;
/** `file://`, a drive, `\\` or `/`, but not the `//` of a web address. */
const ROOT = /(?:file:\/\/|[a-z]:[\\/]|\\\\|(?!(?<=:)\/\/[^/])\/)[\\/]*/;
const PARTS = /[^\s"',;)\]}\\/][^\s"',;)\]}]*/;
const PATH_IN_TEXT = new RegExp(WORD_START.source + ROOT.source + PARTS.source, 'gi');
/** A text that is one path may have spaces in it, unless a flag or another path follows one. */
const ONE_PATH = new RegExp(`^${ROOT.source}(?!.*\\s[-\\\\/])[^\\s"=,;\\\\/][^\\n"=,;]*$`, 'i');

const lastPartOf = (path: string): string => `…/${path.split(/[\\/]/).filter(Boolean).at(-1)}`;

/** Each absolute path in a text is cut to its last part. */
export function withoutPaths(text: string): string {
  return ONE_PATH.test(text) ? lastPartOf(text) : text.replace(PATH_IN_TEXT, lastPartOf);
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
