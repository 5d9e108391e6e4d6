// NumPy's arrays that hold no numbers.
import { formatError } from '../../core/checks/index.js';
import { dataViewOf } from '../binary/bytes.js';
import { readNpyDescr } from './npy-header.js';

export const isPickledNpy = (head: Uint8Array): boolean => /^\|?O/.test(readNpyDescr(head).descr);

/** The strings of an array of dtype `U`, which are UTF-32 padded with zeros; `undefined` for any other dtype. */
export function readNpyStrings(bytes: Uint8Array): string[] | undefined {
  const { descr, dataOffset } = readNpyDescr(bytes);
  const width = 4 * Number(/^[<>]U(\d+)$/.exec(descr)?.[1]);
  if (!(width > 0)) return undefined;
  const count = (bytes.length - dataOffset) / width;
  if (!Number.isInteger(count)) throw formatError(`expected strings of ${width} bytes each, got a part of one`);
  const view = dataViewOf(bytes);
  return Array.from({ length: count }, (_, index) => {
    let text = '';
    for (let at = dataOffset + index * width, end = at + width; at < end; at += 4) {
      const code = view.getUint32(at, descr[0] === '<');
      if (code > 0x10ffff) throw formatError(`expected Unicode text, got the code ${code}`);
      if (code !== 0) text += String.fromCodePoint(code);
    }
    return text;
  });
}
