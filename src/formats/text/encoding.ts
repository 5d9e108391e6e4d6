import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { formatError } from '../../core/checks/index.js';

/** A whole file as text: UTF-8, or what its byte order mark says. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw formatError('expected UTF-8, got other bytes; save the file as UTF-8', { cause });
  }
}
