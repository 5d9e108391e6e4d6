import type { Recording } from '../../dashboard/recording/recording.js';
import { liveCharts } from '../plot/live-charts.js';
import { PinnedLines } from '../plot/pinned-lines.js';
import { currentScreen } from '../plot/screen.js';
import { warn } from '../messages.js';
import type { StandardInput } from './standard-input.js';

const REDRAW_MS = 250;
/** Drawing takes at most a tenth of the time. */
const REST_FACTOR = 10;
/** A file or a pipe keeps every drawing, so there the rest doubles each time, from and to these. */
const FIRST_PRINT_MS = 1000;
const LAST_PRINT_MS = 60_000;
const PRINTED_HEIGHT = 32;
/** The rows that are left for the trainer's own text, and otherwise for the command and its warnings. */
const TRAINER_ROWS = 5;
const COMMAND_ROWS = 2;

/** Keeps the charts of a recording at the bottom of the terminal, or prints them now and then where there is none. */
export class TerminalView {
  private readonly pinned: PinnedLines | undefined;
  private timer: NodeJS.Timeout | undefined;
  private rest = REDRAW_MS;
  private printed = '';
  private isClosed = false;

  constructor(
    private readonly recording: Recording,
    private readonly piped: StandardInput | undefined,
  ) {
    const { stdout } = process;
    if (stdout.isTTY && stdout.rows > 0 && process.env.TERM !== 'dumb') this.pinned = new PinnedLines(stdout);
    recording.onChange = () => this.drawSoon();
    stdout.on('resize', () => this.draw());
    process.on('exit', () => this.pinned?.remove());
    if (this.pinned && process.platform !== 'win32') {
      process.on('SIGTSTP', () => this.suspend());
      process.on('SIGCONT', () => this.drawSoon());
    }
  }

  /** Gives the terminal back, with the last charts as ordinary text. */
  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    clearTimeout(this.timer);
    this.pinned?.remove();
    this.print(this.lines());
  }

  private drawSoon(): void {
    if (!this.isClosed) this.timer ??= setTimeout(() => this.draw(), this.rest);
  }

  private draw(): void {
    if (this.isClosed) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    const started = performance.now();
    const lines = this.lines();
    if (this.pinned) {
      if (lines.length > 0) this.pinned.show(lines);
      else this.pinned.remove();
      this.rest = Math.max(REDRAW_MS, REST_FACTOR * (performance.now() - started));
    } else if (this.print(lines)) {
      this.rest = Math.min(Math.max(FIRST_PRINT_MS, 2 * this.rest), LAST_PRINT_MS);
    }
  }

  private lines(): string[] {
    const height = this.pinned ? process.stdout.rows - (this.piped ? TRAINER_ROWS : COMMAND_ROWS) : PRINTED_HEIGHT;
    try {
      return height > 0 ? liveCharts(this.recording, currentScreen(), height) : [];
    } catch (error) {
      // A trainer would die with us, and no chart is worth that.
      warn(`cannot draw the charts: ${(error as Error).message}`);
      return [];
    }
  }

  /** Returns whether there was anything new. */
  private print(lines: readonly string[]): boolean {
    const text = lines.join('\n');
    if (text === '' || text === this.printed || !process.stdout.writable) return false;
    this.printed = text;
    process.stdout.write(`\n${text}\n`);
    return true;
  }

  private suspend(): void {
    this.pinned?.remove();
    process.kill(process.pid, 'SIGSTOP');
  }
}
