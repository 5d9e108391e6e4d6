// However many logs are followed, only a few files are open: those being read, and those that were read last.
const MOST_READING = 8;
const MOST_IDLE = 24;

/** Keeps a file open between reads, and can do without. */
export interface FileHolder {
  close(): Promise<void>;
}

/** The one that has waited longest comes first. */
const idle = new Set<FileHolder>();
const waiting: (() => void)[] = [];
let reading = 0;

/** Runs `read` once it is the holder's turn. Afterwards the holder is asked to close its file when others need room. */
export async function inTurn(holder: FileHolder, read: () => Promise<void>): Promise<void> {
  if (reading < MOST_READING) reading++;
  else await new Promise<void>((start) => waiting.push(start));
  idle.delete(holder);
  try {
    await read();
  } finally {
    idle.add(holder);
    const [oldest] = idle;
    if (idle.size > MOST_IDLE) await release(oldest);
    const next = waiting.shift();
    if (next) next();
    else reading--;
  }
}

/** Closes the holder's file and forgets it. */
export async function release(holder: FileHolder): Promise<void> {
  idle.delete(holder);
  // The file was only read, so nothing is lost if closing it fails.
  await holder.close().catch(() => {});
}
