// A report is made to be sent to others, so it does not tell where its runs or their data were kept.
import { isAbsolute, sep } from 'node:path';

/** One that starts a word, with `/`, a drive, `\\` or `file://`. The path of a web address is left alone. */
const ABSOLUTE_PATH = /(?<![^\s"'=,;([{])(?:file:\/\/|[a-z]:(?=[\\/]))?(?:[\\/]+[^\s"',;)\]}\\/]+)+[\\/]*/gi;

const lastPartOf = (path: string): string => `…/${path.split(/[\\/]/).filter(Boolean).at(-1)}`;

/** Each absolute path in a text is cut to its last part. */
export function withoutPaths(text: string): string {
  // A text that is one path may have spaces in it.
  if (/^(?:[a-z]:)?[\\/][^\n"=,;]*[^\s\\/]$/i.test(text) && !/\s[-\\/]/.test(text)) return lastPartOf(text);
  return text.replace(ABSOLUTE_PATH, lastPartOf);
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
