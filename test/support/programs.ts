import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { transformSync } from 'esbuild';
import * as assert from 'uvu/assert';

interface Program {
  fileName: string;
  code: string;
}

function runInOneProcess(folders: string[]): { folder: string; stdout: string; errors: string[] }[] {
  const { output } = spawnSync(process.execPath, ['test/support/run-programs.mjs', ...folders], {
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
    timeout: 120_000,
  });
  const lines = String(output[3]).split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

/**
 * Runs programs of one TypeScript file, each in an empty folder under `root`. The result gives what one of them
 * printed, and fails if it threw or did not end by itself.
 */
export function runPrograms(root: string, programs: Program[]) {
  const folderOf = ({ fileName }: Program) => join(resolve(root), fileName);
  rmSync(root, { recursive: true, force: true });
  for (const program of programs) {
    mkdirSync(folderOf(program), { recursive: true });
    writeFileSync(`${folderOf(program)}.js`, transformSync(program.code, { loader: 'ts' }).code);
  }
  // One that counts TF.js's tensors would count those of the others too.
  const apart = programs.filter(({ code }) => code.includes('tf.memory()'));
  const groups = [programs.filter((program) => !apart.includes(program)), ...apart.map((program) => [program])];
  const results = groups.flatMap((group) => runInOneProcess(group.map(folderOf)));

  return (program: Program) => {
    const result = results.find(({ folder }) => folder === folderOf(program));
    assert.ok(result, 'it, or a program before it, never ended or ended the process');
    assert.equal(result.errors, []);
    return result.stdout;
  };
}
