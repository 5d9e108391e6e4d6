// Node 20 decodes Windows-1252 as Latin-1, so that encoding goes to the library. Its tables for East Asian encodings
// are large, so the others stay with the platform.
import { getBOMEncoding, legacyHookDecode, TextDecoder as StandardDecoder } from '@exodus/bytes/encoding-lite.js';

/** How many leading bytes `decoderFor` needs, unless the file is shorter. */
export const ENCODING_BYTES = 4;

/** The decoder of the encoding `label`, or else of UTF-16 if the text starts so. Other text is for `decodeUnlabelled`. */
export function decoderFor(head: Uint8Array, label = utf16Of(head)): TextDecoder | undefined {
  if (label === undefined) return undefined;
  const decoder = new TextDecoder(label);
  return decoder.encoding === 'windows-1252' ? new StandardDecoder(label) : decoder;
}

function utf16Of(head: Uint8Array): string | undefined {
  const marked = getBOMEncoding(head);
  if (marked) return marked === 'utf-8' ? undefined : marked;
  // Without a mark, every other byte of ASCII is 0.
  const start = String.fromCharCode(...head.subarray(0, ENCODING_BYTES));
  return /^([\t-~]\0){2}/.test(start) ? 'utf-16le' : /^(\0[\t-~]){2}/.test(start) ? 'utf-16be' : undefined;
}

const utf8 = /* @__PURE__ */ new TextDecoder('utf-8', { fatal: true });

/** UTF-8, or else what `otherwise` makes of the bytes: by default Windows-1252, in which any bytes are valid. */
export function decodeUnlabelled(bytes: Uint8Array, otherwise = () => legacyHookDecode(bytes, 'windows-1252')): string {
  try {
    return utf8.decode(bytes);
  } catch {
    return otherwise();
  }
}

/** A whole file as text, without its byte order mark. */
export const decodeText = (bytes: Uint8Array): string => decoderFor(bytes)?.decode(bytes) ?? decodeUnlabelled(bytes);
