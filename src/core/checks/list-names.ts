import { describe } from './errors.js';

const MOST_LISTED = 20;

/** Quoted names for a message, cut short where there are many. */
export function listNames(names: readonly string[]): string {
  const listed = names.slice(0, MOST_LISTED).map(describe).join(', ');
  return names.length > MOST_LISTED ? `${listed} and ${names.length - MOST_LISTED} more` : listed;
}
