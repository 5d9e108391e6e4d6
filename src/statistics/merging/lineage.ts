import { rangeError } from '../../core/checks/index.js';
import type { Run } from '../../core/engine/index.js';

/** What is known of one origin. It may be known only as the ancestor of others. */
interface Member {
  readonly origin: string;
  /** Its newest run. */
  run: Run | undefined;
  /** Whether that run went on from an earlier one of the same name. */
  continuesItself: boolean;
  isReplaced: boolean;
  ancestors: readonly Member[];
  /** Those that descend from it, with the order of the run that they took over. */
  readonly heirs: Map<Member, number>;
  /** The heirs that are not replaced themselves. */
  readonly liveHeirs: Set<Member>;
}

/**
 * Which origins have been taken over by a resumed run. It goes only by the newest run of each origin, so the answer
 * does not depend on the order of arrival. An update takes time in proportion to the run's ancestors.
 */
export class Lineage {
  private readonly members = new Map<string, Member>();

  /** Records an origin's newest run, and gives the origins whose standing has changed. */
  setRun(origin: string, run: Run | undefined): string[] {
    const member = this.memberFor(origin);
    const affected = new Set([member, ...member.ancestors]);
    for (const { heirs, liveHeirs } of member.ancestors) {
      heirs.delete(member);
      liveHeirs.delete(member);
    }
    member.run = run;
    member.ancestors = (run?.ancestors ?? []).map((past) => {
      const ancestor = this.memberFor(past.origin);
      ancestor.heirs.set(member, past.order);
      affected.add(ancestor);
      return ancestor;
    });
    member.continuesItself = member.heirs.has(member);

    const changed = [...affected].filter((one) => one.isReplaced !== hasSuccessor(one));
    for (const one of changed) one.isReplaced = !one.isReplaced;
    [member, ...changed].forEach(tellAncestors);
    affected.forEach(refuseFork);
    return changed.map((one) => one.origin);
  }

  isReplaced(origin: string): boolean {
    return this.members.get(origin)?.isReplaced ?? false;
  }

  private memberFor(origin: string): Member {
    const member = this.members.get(origin) ?? {
      origin,
      run: undefined,
      continuesItself: false,
      isReplaced: false,
      ancestors: [],
      heirs: new Map(),
      liveHeirs: new Set(),
    };
    this.members.set(origin, member);
    return member;
  }
}

function hasSuccessor(member: Member): boolean {
  // A run that has itself gone on under the same name is replaced only by its own descendants.
  for (const [heir, takenOver] of member.heirs) {
    if (heir !== member && (!member.continuesItself || member.run!.order <= takenOver)) return true;
  }
  return false;
}

function tellAncestors(member: Member): void {
  for (const { liveHeirs } of member.ancestors) {
    if (member.isReplaced) liveHeirs.delete(member);
    else liveHeirs.add(member);
  }
}

function refuseFork(member: Member): void {
  if (member.liveHeirs.size < 2) return;
  const [ancestor, first, second] = [member, ...member.liveHeirs].map(({ origin }) => JSON.stringify(origin));
  throw rangeError(
    `expected one origin to continue ${ancestor}, got ${first} and ${second}, which would count it twice; ` +
      'for a retry, name the origin, and for several workers, start them empty and hand the checkpoint to mergeStats',
  );
}
