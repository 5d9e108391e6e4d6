import type { Command } from 'commander';
import type { LogOptions } from '../runs/logs/options.js';
import { addTableFlags } from './table-flags.js';

export type LogFlags = Omit<LogOptions, 'histograms' | 'onWarning'>;

/** Adds the flags of every command that reads logs, whose values `command.opts()` then holds as `LogFlags`. */
export function addLogFlags(command: Command): Command {
  return addTableFlags(command.option('--step <column>', 'the column that holds the step (default: found by name)'));
}
