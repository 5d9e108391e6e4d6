import { note } from '../messages.js';
import type { StandardInput } from './standard-input.js';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** npx passes on the Ctrl-C that has reached us already, so one that follows so soon is the same. */
const SAME_PRESS_MS = 1000;
/** What Slurm and Kubernetes leave a job before they kill it. A SIGTERM that was for us alone still ends us. */
const GRACE_MS = 30_000;

/** Calls `closeView` at a signal, and then ends by it. After Ctrl-C or SIGTERM it first waits for a trainer that writes to us. */
export function endOnSignals(piped: StandardInput | undefined, closeView?: () => void): void {
  for (const signal of ENDING_SIGNALS) process.once(signal, () => endBy(signal));

  function endBy(signal: NodeJS.Signals): void {
    const waits = (signal === 'SIGINT' || signal === 'SIGTERM') && piped?.hasWriter;
    if (waits) process.on(signal, () => {});
    closeView?.();
    if (!waits) return raise(signal);
    // Ctrl-C, or a scheduler that ends the job, has reached the trainer too, which may print while it saves a checkpoint.
    setTimeout(() => {
      process.removeAllListeners(signal);
      note(`waiting for the trainer to end; ${signal === 'SIGINT' ? 'press Ctrl-C' : `send ${signal}`} again to leave`);
    }, SAME_PRESS_MS).unref();
    if (signal === 'SIGTERM') setTimeout(() => raise(signal), GRACE_MS).unref();
    void piped.ended.then(() => raise(signal));
  }
}

/** The signal comes again with no listener, so that the shell sees what ended the command. */
function raise(signal: NodeJS.Signals): void {
  process.stdout.write('', () => process.removeAllListeners(signal).kill(process.pid, signal));
}
