// Runs test/**/*.test.ts, or the files and folders named, each file in a process of its own.
import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, sep } from 'node:path';
import { compileTests, outcomesUrl, withSourcePlaces } from './compile.mjs';

const FILE_TIME_LIMIT_MS = 300_000;
const restrictUrl = new URL('./restrict.mjs', import.meta.url).href;

function findTests(path) {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true }).filter((name) => name.endsWith('.test.ts'));
  // The files at the top are long ones, which would leave a core idle if they came last.
  const isNested = (name) => Number(name.includes(sep));
  return names
    .sort()
    .sort((a, b) => isNested(a) - isNested(b))
    .map((name) => join(path, name));
}

/** A file named `*.portable.test.ts` also runs as under a strict Content-Security-Policy. */
function jobsOf(file, program) {
  const plain = { program, label: file, restricted: false };
  if (!file.endsWith('.portable.test.ts')) return [plain];
  return [plain, { program, label: `${file} (no WebAssembly, no code generation)`, restricted: true }];
}

function runJob({ program, restricted }) {
  const preloads = [outcomesUrl, ...(restricted ? [restrictUrl] : [])].map((url) => `--import=${url}`);
  const child = spawn(process.execPath, ['--expose-gc', ...preloads, program], {
    // No test leaves this machine, and reading extra certificates would triple the start of every process.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    timeout: FILE_TIME_LIMIT_MS,
    killSignal: 'SIGKILL',
  });
  let output = '';
  let report = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  child.stderr.on('data', (chunk) => (output += chunk));
  child.stdio[3].on('data', (chunk) => (report += chunk));
  return new Promise((resolve) => {
    child.on('close', (code, signal) => resolve({ output, ...judge(report, signal ?? code) }));
  });
}

/** uvu's exit code is not enough: a test passes only if outcomes.mjs saw it pass. */
function judge(report, exit) {
  const { passed = 0, unfinished = [], skipped = [], problems = [] } = report ? JSON.parse(report) : {};
  const failures = [...unfinished.map((name) => `did not pass: ${name}`), ...problems];
  if (process.env.CI) failures.push(...skipped.filter((skip) => !skip.allowedInCi).map(describeSkip));
  if (failures.length === 0 && exit !== 0) failures.push(`the process ended with ${exit}`);
  if (failures.length === 0 && passed + skipped.length === 0) failures.push('the file holds no test');
  return { passed, failures, skipped };
}

const describeSkip = ({ reason }) => `skipped: ${reason}`;

const paths = process.argv.length > 2 ? process.argv.slice(2) : ['test'];
const files = paths.flatMap(findTests);
mkdirSync('build', { recursive: true });
const folder = mkdtempSync('build/tests-');
process.on('exit', () => rmSync(folder, { recursive: true }));
// esbuild has said what is wrong with a file that does not compile.
const programs = await compileTests(files, folder).catch(() => []);
const jobs = programs.flatMap((program, index) => jobsOf(files[index], program));
const total = { passed: 0, failed: 0 };
const skips = [];
if (jobs.length === 0) {
  console.log(`FAIL no test file to run in ${paths.join(', ')}`);
  total.failed += 1;
}

async function work() {
  for (let job = jobs.shift(); job; job = jobs.shift()) {
    const started = performance.now();
    const { output, passed, failures, skipped } = await runJob(job);
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    console.log(`${failures.length > 0 ? 'FAIL' : 'ok  '} ${job.label} (${passed} in ${seconds} s)`);
    if (failures.length > 0) {
      const details = [output, ...failures.map((failure) => `  ${failure}`)].join('\n');
      console.log(withSourcePlaces(details, job.program));
    }
    total.passed += passed;
    total.failed += failures.length;
    skips.push(...skipped);
  }
}

// One more than the cores, as many files spend their time waiting for a server or a browser.
await Promise.all(Array.from({ length: availableParallelism() + 1 }, work));
for (const skip of new Set(skips.map(describeSkip))) console.log(skip);
console.log(`${total.passed} passed, ${total.failed} failed${skips.length > 0 ? `, ${skips.length} skipped` : ''}`);
process.exitCode = total.failed > 0 ? 1 : 0;
