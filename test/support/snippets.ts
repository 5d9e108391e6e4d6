import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Snippet {
  /** `file:line` */
  place: string;
  /** The place, spelled so that a file may have it as its name. */
  fileName: string;
  code: string;
}

export const filesIn = (folder: string, extension: string) =>
  (existsSync(folder) ? (readdirSync(folder, { recursive: true }) as string[]) : [])
    .filter((name) => name.endsWith(extension))
    .map((name) => join(folder, name));

function snippetsOf(file: string): Snippet[] {
  const raw = readFileSync(file, 'utf8');
  const text = file.endsWith('.ts') ? raw.replace(/^ *\* ?/gm, '') : raw;
  return [...text.matchAll(/^```ts\n(.*?)^```$/gms)].map((match) => {
    const place = `${file}:${text.slice(0, match.index).split('\n').length}`;
    return { place, fileName: place.replace(/\W/g, '-'), code: match[1] };
  });
}

/** Every `ts` block of the manual and the doc comments; with SNIPPETS set, only those whose place holds that text. */
export function allSnippets(): Snippet[] {
  const sources = ['src', 'operators'].flatMap((folder) => filesIn(folder, '.ts'));
  const files = ['README.md', ...filesIn('docs', '.md'), ...sources.filter((file) => !file.includes('generated'))];
  return files.flatMap(snippetsOf).filter(({ place }) => new RegExp(process.env.SNIPPETS ?? '').test(place));
}
