import { appendFileSync, closeSync, fsyncSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { maskText } from '../../core/checks/index.js';
import { fileError } from '../../formats/files/file-error.js';
import { writeAtomically } from '../../formats/files/write-atomically.js';
import { encodeRunDescription, LOG_FILE, RUN_FILE, type RunDescription } from '../../runs/logs/formats/recorded.js';
import { makeNewFolder } from './new-folder.js';
import { SnapshotBudget } from './snapshot-budget.js';
import { inputSplitter } from './split-input.js';

const LONGEST_MESSAGE = 2000;
const MOST_LEFT_OUT = 20;

/** Writes one run. It does so synchronously, as a loop that never yields would otherwise lose its log in a crash. */
export class RunWriter {
  private readonly folder: string;
  private readonly log: number;
  private readonly split = inputSplitter();
  private readonly budget = new SnapshotBudget();
  private description: RunDescription;

  constructor(parent: string, { name, params }: Pick<RunDescription, 'name' | 'params'>) {
    this.folder = onDisk(parent, () => makeNewFolder(parent, name));
    this.description = { name, params, state: 'running', startedAt: new Date().toISOString() };
    this.describe({});
    this.log = onDisk(this.logPath, () => openSync(this.logPath, 'ax'));
  }

  add(input: unknown): void {
    const split = this.split(input);
    if (!split) return;
    const leftOut = this.budget.leftOut.size;
    this.append(this.budget.linesOf(split));
    if (this.budget.leftOut.size > leftOut) this.describe({});
  }

  /** The state is written last, so a run that says it has ended has all its entries on disk. */
  end(state: RunDescription['state'], message?: string): void {
    if (this.description.state !== 'running') return;
    this.description = { ...this.description, state };
    try {
      this.append(this.budget.lastLines());
      onDisk(this.logPath, () => fsyncSync(this.log));
    } finally {
      closeSync(this.log);
    }
    const shown = message && maskText(message).slice(0, LONGEST_MESSAGE);
    this.describe({ message: shown, endedAt: new Date().toISOString() });
  }

  private get logPath(): string {
    return join(this.folder, LOG_FILE);
  }

  private append(lines: string): void {
    onDisk(this.logPath, () => appendFileSync(this.log, lines));
  }

  private describe(changes: Partial<RunDescription>): void {
    const leftOut = [...this.budget.leftOut].slice(0, MOST_LEFT_OUT);
    this.description = { ...this.description, ...changes, ...(leftOut.length > 0 && { leftOut }) };
    writeAtomically([[join(this.folder, RUN_FILE), Buffer.from(encodeRunDescription(this.description))]]);
  }
}

function onDisk<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw fileError(error, `recordRun: ${path}`);
  }
}
