import { foldName } from './find-columns.js';

/** What single trainers call the step. Unlike the usual names, these are metrics as well. */
export const STEP_ALIASES = [
  'current_steps',
  'global_steps',
  'trainer/global_step',
  'train/global_step',
  '_step',
  'time/total_timesteps',
  'total_timesteps',
  'training_iteration',
  'num_updates',
  'numiters',
  'iters',
  'itr',
];

/** The fields that give a row's position in a training log, the best first. */
export const POSITIONS = ['step', 'global_step', 'iteration', 'iter', ...STEP_ALIASES, 'epoch'];

/** The rank of a name among the positions, or -1. */
export const positionOf = (name: string): number => POSITIONS.indexOf(foldName(name).replace(/[ -]/, '_'));

/** Whether a step, an iteration or an epoch is among the names, which marks a log. */
export const namesPosition = (names: readonly string[]): boolean => names.some((name) => positionOf(name) >= 0);
