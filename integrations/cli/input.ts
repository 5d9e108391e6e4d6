import { typeError } from '../../src/checks/index.js';
import { Input } from '../node/index.js';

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
