import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { commandPath } from './command.js';
import { folderWith, until } from './logs.js';

export const hasTmux = spawnSync('tmux', ['-V']).status === 0;
export const NO_TMUX = 'in a terminal; put tmux on the PATH (Debian: apt-get install tmux)';

/** Runs `check` with a shell in a terminal of 80 × 24, in which `$CLI` is the built command. */
export async function withTerminal(cwd: string, check: (terminal: ReturnType<typeof terminalOn>) => Promise<void>) {
  const terminal = terminalOn(join(folderWith(), 'socket'));
  const shell = ['env', '-u', 'NO_COLOR', '-u', 'CI', 'PS1=$ ', `CLI=${commandPath}`, 'bash', '--norc'];
  terminal.tmux('new-session', '-d', '-x', '80', '-y', '24', '-c', cwd, ...shell);
  try {
    await terminal.shows(/\$/);
    await check(terminal);
  } finally {
    terminal.tmux('kill-server');
  }
}

function terminalOn(socket: string) {
  const tmux = (...args: string[]) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], { encoding: 'utf8' });
  const screen = (...flags: string[]) => tmux('capture-pane', '-p', ...flags);
  return {
    tmux,
    screen,
    type: (line: string) => tmux('send-keys', '-l', `${line}\n`),
    shows: (pattern: RegExp) =>
      until(
        () => pattern.test(screen()),
        () => `${pattern} in:\n${screen()}`,
      ),
    /** The scrolling region, and whether the cursor shows, lines wrap and the alternate screen is on. */
    modes: () =>
      tmux(
        'display',
        '-p',
        '#{scroll_region_upper} #{scroll_region_lower} #{cursor_flag} #{wrap_flag} #{alternate_on}',
      ),
  };
}
