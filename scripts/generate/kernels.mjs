// Compiles src/kernels/assembly to WebAssembly, and writes its bytes as a module.
import { mkdirSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

// Older browsers refuse to compile more than this synchronously on a page's main thread.
const MOST_BYTES = 4096;

let binary;
const options = ['-O3', '--shrinkLevel', '1', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--importMemory'];
const { error } = await asc.main(['src/kernels/assembly/index.ts', '--outFile', 'kernels.wasm', ...options], {
  stderr: process.stderr,
  writeFile: (_, contents) => void (binary = contents),
});
if (error) throw error;
if (binary.length > MOST_BYTES)
  throw new Error(`expected at most ${MOST_BYTES} bytes of kernels, got ${binary.length}`);

// A character for each byte gzips far better than base64.
const text = Array.from(binary, (byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('');
mkdirSync('src/kernels/generated', { recursive: true });
writeFileSync(
  'src/kernels/generated/binary.ts',
  `// Written by scripts/generate/kernels.mjs.\nexport const binary: string = '${text}';\n`,
);
