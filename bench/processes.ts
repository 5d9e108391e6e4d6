import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** The built command. */
export const command: string = JSON.parse(readFileSync('package.json', 'utf8')).bin['rxjs-metrics'];

/** With `--import`, makes Node print its peak memory as its last line. */
export const REPORT_PEAK = 'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';

/** Runs a program whose last line is its peak memory in KiB, and gives that and the lines before it. */
export function runMeasured(program: string, args: string[]): { output: string; megabytes: number } {
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  assert.equal(status, 0, stderr);
  const lines = stdout.trim().split('\n');
  return { megabytes: (Number(lines.pop()) * 1024) / 1e6, output: lines.join('\n') };
}
