import { note } from '../messages.js';
import type { StandardInput } from './standard-input.js';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** npx passes on the Ctrl-C that has reached us already, so one that follows so soon is the same. */
const SAME_PRESS_MS = 1000;

/** Calls `closeView` at a signal, and then ends by it. After Ctrl-C it first waits for a trainer that writes to us. */
export function endOnSignals(piped: StandardInput | undefined, closeView?: () => void): void {
  for (const signal of ENDING_SIGNALS) process.once(signal, () => endBy(signal));

  function endBy(signal: NodeJS.Signals): void {
    const waits = signal === 'SIGINT' && piped?.hasWriter;
    if (waits) process.on(signal, () => {});
    closeView?.();
    if (!waits) return raise(signal);
    // Ctrl-C has reached the trainer too, which may go on printing while it saves a checkpoint.
    setTimeout(() => {
      process.removeAllListeners(signal);
      note('waiting for the trainer to end; press Ctrl-C again to leave');
    }, SAME_PRESS_MS).unref();
    void piped.ended.then(() => raise(signal));
  }
}

/** The signal comes again with no listener, so that the shell sees what ended the command. */
function raise(signal: NodeJS.Signals): void {
  process.stdout.write('', () => process.removeAllListeners(signal).kill(process.pid, signal));
}
