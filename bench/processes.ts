import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const command: string = JSON.parse(readFileSync('package.json', 'utf8')).bin['rxjs-metrics'];

/** With `--import`, makes Node print its peak memory as its last line. */
const REPORT_PEAK = 'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';

/** Runs a program whose last line is its peak memory in KiB, and gives that and the lines before it. */
export function runMeasured(program: string, ...args: string[]): { output: string; megabytes: number } {
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: Infinity });
  assert.equal(status, 0, stderr);
  const lines = stdout.trim().split('\n');
  return { megabytes: (Number(lines.pop()) * 1024) / 1e6, output: lines.join('\n') };
}

/** As `runMeasured`, for Node with these arguments. */
export const runNode = (...args: string[]) => runMeasured(process.execPath, '--import', REPORT_PEAK, ...args);

/** As `runMeasured`, for the built command. */
export const runCommand = (...args: string[]) => runNode(command, ...args);

/** Gives `work` a new folder, and removes it afterwards. */
export async function withScratchFolder(work: (folder: string) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'rxjs-metrics-bench-'));
  try {
    await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
