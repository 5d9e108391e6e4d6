// Compiles src/kernels/assembly to WebAssembly, and writes its bytes as a module.
import { mkdirSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

let binary;
const options = ['-O3', '--shrinkLevel', '1', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--importMemory'];
// Warning 112 is about passing vectors to JavaScript, which no kernel does.
options.push('--disableWarning', '112', '--outFile', 'kernels.wasm');
const { error } = await asc.main(['src/kernels/assembly/index.ts', ...options], {
  stderr: process.stderr,
  writeFile: (_, contents) => void (binary = contents),
});
if (error) throw error;

// A character for each byte gzips far better than base64, and the shift makes the common bytes printable.
const SHIFT = 43;
const text = Array.from(binary, (byte) => `\\x${((byte + SHIFT) & 255).toString(16).padStart(2, '0')}`).join('');
mkdirSync('src/kernels/generated', { recursive: true });
writeFileSync(
  'src/kernels/generated/binary.ts',
  `// Written by scripts/generate/kernels.mjs.
export const binary = (): Uint8Array<ArrayBuffer> => Uint8Array.from('${text}', (text) => text.charCodeAt(0) - ${SHIFT});
`,
);
