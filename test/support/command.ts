import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import * as assert from 'uvu/assert';

/** The built command. */
export const commandPath = resolve(JSON.parse(readFileSync('package.json', 'utf8')).bin['rxjs-metrics']);

interface CommandOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  /** Flags for Node itself. */
  node?: string[];
}

/** Runs the built command to its end. `bytes` is its standard output before it is read as text. */
export function runCommand(args: string[], { cwd, env, input, node = [] }: CommandOptions = {}) {
  const child = spawn(process.execPath, [...node, commandPath, ...args], { cwd, env });
  const output: Buffer[] = [];
  let stderr = '';
  child.stdout.on('data', (chunk) => output.push(chunk));
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
  // A command that refuses its input does not read the rest.
  child.stdin.on('error', () => {}).end(input);
  return new Promise<{ status: number | null; stdout: string; stderr: string; bytes: Buffer }>((done) => {
    child.on('close', (status) => {
      const bytes = Buffer.concat(output);
      done({ status, stdout: bytes.toString(), stderr, bytes });
    });
  });
}

/** The command fails with one line on standard error, which has each of the facts, and prints nothing else. */
export async function assertRefusal(args: string[], options: CommandOptions, ...facts: string[]) {
  const { status, stdout, stderr } = await runCommand(args, options);
  assert.equal([status, stdout], [1, ''], stderr);
  assert.match(stderr, /^rxjs-metrics: \P{Cc}+\n$/u);
  for (const fact of facts) assert.match(stderr, fact, `expected ${fact} in: ${stderr}`);
}
