import type { Stats } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { BehaviorSubject } from 'rxjs';
import type { LogOptions } from '../../runs/logs/index.js';
import { firstFacts } from '../../runs/disk/run-facts.js';
import { identityOf, targetOf } from '../../runs/disk/disk-folder.js';
import { RunNames, type RunPlace } from '../../runs/disk/run-names.js';
import type { WatchedRun } from './log-sources.js';
import { watchRun } from './watch-run.js';

interface KnownRun {
  readonly path$: BehaviorSubject<string>;
  /** Whether the user named its path, which it then never leaves. */
  readonly isNamed: boolean;
  /** Of what is at its path, and of what was there before, which may have been rotated away. */
  identities: readonly string[];
}

/** Tells a new run from one that is followed already, under this path or another. */
export class KnownRuns {
  private readonly names = new RunNames();
  private readonly byPath = new Map<string, KnownRun>();
  private readonly byIdentity = new Map<string, KnownRun>();

  constructor(private readonly options: LogOptions) {}

  /** The run at a place, if it is new. */
  async admit(place: RunPlace, isNamed: boolean): Promise<WatchedRun | undefined> {
    const status = targetOf(place.path);
    if (!status || this.recognizes(place.path, status)) return undefined;
    const facts = await firstFacts(place.path);
    if (facts.isHidden && !isNamed) return undefined;
    const run: KnownRun = { path$: new BehaviorSubject(place.path), isNamed, identities: [] };
    this.byPath.set(resolve(place.path), run);
    this.identify(run, status);
    const name = this.names.take(place, facts.name);
    const onGone = (): void => {
      this.byPath.delete(resolve(run.path$.value));
      this.forgetIdentities(run);
      this.names.release(name);
    };
    return watchRun(name, run.path$, this.options, isNamed ? undefined : onGone);
  }

  private recognizes(path: string, status: Stats): boolean {
    const atPath = this.byPath.get(resolve(path));
    if (atPath) this.identify(atPath, status);
    const run = atPath ?? this.byIdentity.get(identityOf(status));
    if (atPath || !run) return run !== undefined;
    const formerPath = run.path$.value;
    const former = targetOf(formerPath);
    if (!former && !run.isNamed) {
      this.byPath.delete(resolve(formerPath));
      this.byPath.set(resolve(path), run);
      run.path$.next(path);
    }
    const isRotated = status.isFile() && resolve(dirname(path)) === resolve(dirname(formerPath));
    // Otherwise it has been moved away, and its old name now stands for another run.
    return !former || isRotated || identityOf(former) === identityOf(status);
  }

  private identify(run: KnownRun, status: Stats): void {
    const identity = identityOf(status);
    if (run.identities[0] === identity) return;
    this.forgetIdentities(run);
    run.identities = [identity, ...run.identities.slice(0, 1)];
    for (const known of run.identities) this.byIdentity.set(known, run);
  }

  private forgetIdentities(run: KnownRun): void {
    for (const identity of run.identities) if (this.byIdentity.get(identity) === run) this.byIdentity.delete(identity);
  }
}
