// What a ranking of groups does not prove.
import { mayBeChance, type AgainstBest } from './against-best.js';
import { compareValues, paramOf, type Ranking } from './compare-runs.js';
import type { RunGroup } from './groups.js';

const MOST_NAMED = 8;

/** `tests` are those of `againstBest`. */
export function groupNotes(
  groups: readonly RunGroup[],
  tests: readonly (AgainstBest | null)[],
  by: readonly string[],
  { mode }: Ranking,
): string[] {
  const nameOf = (group: RunGroup): string => by.map((name) => `${name}=${paramOf(group, name) ?? '-'}`).join(' ');
  function listed(some: readonly RunGroup[]): string {
    const rest = some.length > MOST_NAMED ? ` and ${some.length - MOST_NAMED} more` : '';
    return some.slice(0, MOST_NAMED).map(nameOf).join(', ') + rest;
  }

  const ranked = groups.filter(({ best }) => best.count > 0);
  if (ranked.length < 2) return [];
  const [best, ...others] = ranked;
  const testOf = (group: RunGroup): AgainstBest | null => tests[groups.indexOf(group)];
  const alike = others.filter((group) => testOf(group) !== null && mayBeChance(testOf(group)!));
  const single = best.best.count === 1 ? [best] : others.filter((group) => testOf(group) === null);
  const byLast = [...ranked].sort((first, second) => compareValues(first.last.mean, second.last.mean, mode));

  const notes: string[] = [];
  if (alike.length > 0) notes.push(`The seeds cannot tell ${listed(alike)} from the best, ${nameOf(best)}.`);
  if (single.length > 0) notes.push(`One run cannot show what is chance: add seeds for ${listed(single)}.`);
  if (byLast.some((group, place) => group !== ranked[place])) {
    notes.push(`By the last value the order differs: ${listed(byLast)}.`);
  }
  return notes;
}
