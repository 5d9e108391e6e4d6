import { formatError } from '../../checks/index.js';
import { foreignContent } from '../binary/describe-content.js';

/** How many leading bytes `detectEncoding` needs, unless the file is shorter. */
export const ENCODING_BYTES = 4;

/** Tells UTF-16, with a byte order mark or without, from the encodings that extend ASCII. Throws on binary data. */
export function detectEncoding(head: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  const foreign = foreignContent(head);
  if (foreign) throw formatError(`expected text, got ${foreign}`);
  const start = String.fromCharCode(...head.subarray(0, 256));
  if (/^(\xff\xfe|[\t-~]\0[\t-~]\0)/.test(start)) return 'utf-16le';
  if (/^(\xfe\xff|\0[\t-~]\0[\t-~])/.test(start)) return 'utf-16be';
  // Text may hold a stray control character, but not one in ten.
  const controls = head.subarray(0, 256).filter((byte) => byte < 9 || (byte > 13 && byte < 26)).length;
  if (controls > start.length / 10) throw formatError('expected text, got binary data');
  return undefined;
}

let strictDecoder: TextDecoder | undefined;

/** The text of `bytes`, or `undefined` where they are not UTF-8. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  strictDecoder ??= new TextDecoder('utf-8', { fatal: true });
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return undefined;
  }
}

// Bytes 0x80 to 0x9F, where it differs from Latin-1. Some releases of Node decode it as Latin-1.
const WINDOWS_1252_EXTRAS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** Any bytes are valid in this encoding, so it is the last resort. */
export function decodeWindows1252(bytes: Uint8Array): string {
  return new TextDecoder('windows-1252')
    .decode(bytes)
    .replace(/[\x80-\x9f]/g, (character) => WINDOWS_1252_EXTRAS[character.charCodeAt(0) - 0x80]);
}

/** A whole file as text, without its byte order mark: UTF-16, UTF-8 or else Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = detectEncoding(bytes);
  return encoding ? new TextDecoder(encoding).decode(bytes) : (decodeUtf8(bytes) ?? decodeWindows1252(bytes));
}
