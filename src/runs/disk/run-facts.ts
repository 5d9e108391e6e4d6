import { dirname } from 'node:path';
import { catchError, of, take, type Observable } from 'rxjs';
import { factsInFolder, LogParser, mergeFacts, RunContext, type RunFacts } from '../logs/index.js';
import { DiskFolder, lookOnce, type Look } from './disk-folder.js';
import { readStart } from './file-start.js';
import { logStream } from './log-stream.js';
import { lookAgain } from './path-watcher.js';
import { filesAt } from './run-files.js';

/** A file that is no longer than this has a header at most. */
const HEADER_BYTES = 8;

/** What the files in a run's folder, or beside its log, say of it. */
export function factsBeside(path: string, look: Look = lookOnce): RunFacts {
  const folder = lookOnce(path)?.isDirectory() ? path : dirname(path);
  look(folder);
  return factsInFolder(new DiskFolder(folder, look));
}

/** Tells `onFacts` what the log itself says of its run, which takes reading all of it where the format has any. */
export async function readLoggedFacts(path: string, onFacts: (facts: RunFacts) => void): Promise<void> {
  const status = lookOnce(path);
  // A pipe can be read only once, which is for its entries.
  if (status?.isFile() || (status?.isDirectory() && filesAt(path, status))) {
    await logStream(path, { onlyFacts: true, onFacts }).forEach(() => {});
  }
}

/** What is known of a run from the start of its log, and the files beside it. Whoever follows it reports their faults. */
export async function firstFacts(path: string): Promise<RunFacts> {
  const sheet = new FactSheet();
  try {
    sheet.add(factsBeside(path));
    const status = lookOnce(path);
    const [first] = (status?.isFile() || status?.isDirectory() ? filesAt(path, status) : undefined) ?? [];
    if (!first) return sheet.facts;
    const parser = new LogParser(() => {}, { onlyFacts: true, onFacts: sheet.add }, new RunContext(), first.role);
    await readStart(first.path, (chunk) => {
      parser.push(chunk);
      return 'enough';
    });
    return sheet.facts;
  } catch {
    return sheet.facts;
  }
}

/** Emits once a run's folder has more than empty files, and at once for a file. */
export function whenWritten(path: string): Observable<unknown> {
  function isWritten(look: Look): true | undefined {
    const status = look(path);
    const files = (status?.isDirectory() && filesAt(path, status, look)) || [];
    return files.length === 0 || files.some((file) => (look(file.path)?.size ?? 0) > HEADER_BYTES) || undefined;
  }
  return lookAgain(isWritten).pipe(
    take(1),
    catchError(() => of(true)),
  );
}

/** Gathers facts as they come. */
export class FactSheet {
  facts = mergeFacts({}, {});

  readonly add = (more: RunFacts): void => {
    this.facts = mergeFacts(this.facts, more);
  };
}
