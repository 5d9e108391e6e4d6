// Compiles src/kernels/assembly to WebAssembly, and writes its bytes as a module.
import { mkdirSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

let binary;
const options = ['-O3', '--shrinkLevel', '1', '--converge', '--enable', 'simd', '--runtime', 'stub', '--noAssert'];
// Warning 112 is about passing vectors to JavaScript, which no kernel does.
options.push('--importMemory', '--noExportMemory', '--disableWarning', '112', '--outFile', 'kernels.wasm');
const { error } = await asc.main(['src/kernels/assembly/index.ts', ...options], {
  stderr: process.stderr,
  writeFile: (_, contents) => void (binary = contents),
});
if (error) throw error;

// The code of `fixedFlags` becomes `i32.const <flags>`, and `nop`s that keep its length.
const LOAD_OF_FLAGS = '41ffffff3f280200';
const PLACE_OF_FLAGS = 256;
const [firstPart, ...laterParts] = Buffer.from(binary).toString('hex').split(LOAD_OF_FLAGS);
if (laterParts.length !== 4) throw new Error(`expected 4 loads of the flags in the kernels, got ${laterParts.length}`);
const constant = [0x41, PLACE_OF_FLAGS, ...Array(LOAD_OF_FLAGS.length / 2 - 2).fill(0x01)];
const bytesOf = (hex) => [...Buffer.from(hex, 'hex')];
const codes = [...bytesOf(firstPart), ...laterParts.flatMap((part) => [...constant, ...bytesOf(part)])];

// A character for each byte gzips far better than base64, and the shift makes the common bytes printable.
const SHIFT = 41;
const text = String.fromCharCode(...codes.map((code) => (code === PLACE_OF_FLAGS ? code : (code + SHIFT) & 255)));
mkdirSync('src/kernels/generated', { recursive: true });
writeFileSync(
  'src/kernels/generated/binary.ts',
  `// Written by scripts/generate/kernels.mjs.
export const binaryFor = (flags: number): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(${JSON.stringify(text)}, (text) => (text === '${String.fromCharCode(PLACE_OF_FLAGS)}' ? flags : text.charCodeAt(0) - ${SHIFT}));
`,
);
