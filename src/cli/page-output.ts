// Where the commands that write an HTML page put it.
import { formatError } from '../core/checks/index.js';
import { withInput } from '../formats/files/input-file.js';
import { writeAtomically } from '../formats/files/write-atomically.js';
import { fileIdentity, totalBytes } from './input.js';

/** What a command may replace, by how a file starts. */
export interface PageKind {
  readonly start: string;
  /** Such as "an HTML page". */
  readonly name: string;
}

export const isStandardOutput = (output: string | undefined): boolean => output === '-' || output === '/dev/stdout';

/** `-o runs/*.csv`, with the output's name forgotten, would otherwise write over the first of the files. */
export async function checkPageOutput(output: string, inputs: readonly string[], kind: PageKind): Promise<void> {
  if (output === '') throw formatError('expected a name after -o, got none');
  if (isStandardOutput(output) || !totalBytes([output])) return;
  const head = await withInput(output, (input) => input.peek(kind.start.length));
  const isInput = inputs.some((input) => fileIdentity(input) === fileIdentity(output));
  if (!isInput && Buffer.from(head).toString().toLowerCase().startsWith(kind.start.toLowerCase())) return;
  throw formatError(
    `${output}: expected a new file or ${kind.name} for -o, got ${isInput ? 'an input' : 'a file with other content'}, ` +
      'which it would replace; choose another name, such as report.html',
  );
}

/** Gives its size, such as "0.2 MB". */
export function writePage(output: string, html: string): string {
  const page = Buffer.from(html);
  if (output === '-') process.stdout.write(page);
  else writeAtomically([[output, page]]);
  return `${(page.length / 1e6).toFixed(1)} MB`;
}
