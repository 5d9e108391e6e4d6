import { statSync, type BigIntStats } from 'node:fs';
import { typeError } from '../../src/checks/index.js';
import { Input, withinFile } from '../node/index.js';

/** How messages name a FILE argument. */
export const inputName = (argument: string): string => (argument === '-' ? 'standard input' : argument);

/** Opens a FILE argument, where `-` is standard input. The caller closes it. */
export async function openArgument(argument: string): Promise<Input> {
  return argument === '-' ? Input.of(process.stdin) : Input.open(argument);
}

/** Throws if `-` comes twice, as the second would find standard input empty. */
export function checkOneStandardInput(files: readonly string[]): void {
  if (files.indexOf('-') !== files.lastIndexOf('-')) throw typeError('expected - (standard input) once, got it twice');
}

/** Opens a FILE argument for `read`, closes it afterwards, and names it in any error. */
export function withArgument<Result>(argument: string, read: (input: Input) => Promise<Result>): Promise<Result> {
  return withinFile(inputName(argument), async () => {
    const input = await openArgument(argument);
    return read(input).finally(() => input.close());
  });
}

function statusOf(argument: string): BigIntStats | undefined {
  try {
    const status = argument === '-' ? undefined : statSync(argument, { bigint: true });
    return status?.isFile() ? status : undefined;
  } catch {
    // Opening it will say what is wrong.
    return undefined;
  }
}

/** The same text for every path to one file; `undefined` for what is no file. */
export function fileIdentity(argument: string): string | undefined {
  const status = statusOf(argument);
  return status && `${status.dev} ${status.ino}`;
}

/** In bytes; `undefined` if one of them is a pipe. */
export function totalSize(files: readonly string[]): number | undefined {
  const total = files.reduce((sum, file) => sum + Number(statusOf(file)?.size ?? NaN), 0);
  return Number.isNaN(total) ? undefined : total;
}
