import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { filesIn } from '../support/snippets.js';

const pages = filesIn('docs', '.md');
const read = (path: string) => readFileSync(path, 'utf8');
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w\- ]/g, '')
    .replaceAll(' ', '-');

function exists(page: string, link: string): boolean {
  const [file, anchor] = link.split('#');
  const target = file ? join(dirname(page), file) : page;
  if (!existsSync(target)) return false;
  return !anchor || [...read(target).matchAll(/^#+ (.*)/gm)].some(([, heading]) => anchorOf(heading) === anchor);
}

test('every link in the manual leads to a file and a heading', () => {
  const broken = ['README.md', ...pages].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)]
      .filter(([, link]) => !exists(page, link))
      .map(([, link]) => `${page}: ${link}`),
  );
  assert.equal(broken, []);
});

test('the README lists every page', () => {
  assert.equal(
    pages.filter((page) => !read('README.md').includes(`(${page})`)),
    [],
  );
});

test.run();
