import { foldName } from './find-columns.js';

/** The fields that give a row's position in a training log, the best first. */
export const POSITIONS = ['step', 'global_step', 'iteration', 'iter', 'epoch'];

/** The rank of a name among the positions, or -1. */
export const positionOf = (name: string): number => POSITIONS.indexOf(foldName(name).replace(/[ -]/, '_'));

/** Whether a step, an iteration or an epoch is among the names, which marks a log. */
export const namesPosition = (names: readonly string[]): boolean => names.some((name) => positionOf(name) >= 0);
