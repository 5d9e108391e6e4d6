import { closeSync, openSync, readSync, type Stats } from 'node:fs';
import { formatError } from '../../core/checks/index.js';
import { hasSignature } from '../../formats/binary/bytes.js';

const SIGNATURE = 'SQLite format 3\0';
/** A writer locks the whole file while it commits. */
const LONGEST_WAIT_MS = 5000;

/** What we use of `node:sqlite`, which the types of Node 20 lack. */
interface DatabaseSync {
  exec(sql: string): void;
  prepare(sql: string): { all(...values: (string | number)[]): unknown[] };
  close(): void;
}

interface SqliteModule {
  DatabaseSync: new (path: string, options: { readOnly: boolean }) => DatabaseSync;
}

/** Gives all the rows of a statement. It holds a lock only until it returns. */
export type Query = <Row>(sql: string, ...values: (string | number)[]) => Row[];

/** Whether a file is an SQLite database, by its content. */
export function isDatabase(path: string, status: Stats | undefined): boolean {
  if (!status?.isFile() || status.size < SIGNATURE.length) return false;
  const head = new Uint8Array(SIGNATURE.length);
  const file = openSync(path, 'r');
  try {
    readSync(file, head);
  } finally {
    closeSync(file);
  }
  return hasSignature(head, SIGNATURE);
}

/** Opens a database for reading only, and closes it when `read` is done. */
export async function withDatabase(path: string, read: (query: Query) => Promise<void>): Promise<void> {
  const { DatabaseSync } = loadSqlite();
  let database: DatabaseSync | undefined;
  try {
    const opened = (database = new DatabaseSync(path, { readOnly: true }));
    opened.exec(`pragma busy_timeout = ${LONGEST_WAIT_MS}`);
    await read(<Row>(sql: string, ...values: (string | number)[]) => opened.prepare(sql).all(...values) as Row[]);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (code !== 'ERR_SQLITE_ERROR') throw cause;
    throw formatError(`expected MLflow's store, got an SQLite database that cannot be read as one: ${message}`, {
      cause,
    });
  } finally {
    database?.close();
  }
}

function loadSqlite(): SqliteModule {
  // Node warns whoever loads the module that it is experimental, which is our concern and not that of our users.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    const sqlite = process.getBuiltinModule?.('node:sqlite') as SqliteModule | undefined;
    if (sqlite) return sqlite;
  } finally {
    process.emitWarning = emitWarning;
  }
  const { bun, node } = process.versions;
  throw formatError(
    `expected Node 22.13 or later to read an SQLite store, such as MLflow's, got ${bun ? `Bun ${bun}` : `Node ${node}`}; ` +
      'run this with a newer Node',
  );
}
