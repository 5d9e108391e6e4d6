import { fileURLToPath } from 'node:url';
import { checkValue, type Rule } from '../../core/checks/index.js';

const aPath: Rule = {
  expected: 'a path or a file: URL',
  hasType: (value) => typeof value === 'string' || (value as URL | null)?.protocol === 'file:',
  inRange: (value: string | URL) => value !== '',
};

/** Checks an argument that names a file. */
export function toPath(path: unknown, name = 'path'): string {
  checkValue(name, path, aPath);
  return typeof path === 'string' ? path : fileURLToPath(path as URL);
}
