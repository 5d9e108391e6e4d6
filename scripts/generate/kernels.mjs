// Compiles each kernel of src/core/kernels/assembly to WebAssembly by itself, so that an app bundles only those it uses.
import { mkdirSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

/** Each is the one export of the file with its name, and loads its flags this many times. */
const KERNELS = { sum: 1, total: 1, powers: 1, scale: 1, spread: 0, multiply: 0, exponentiate: 0 };

async function compile(name) {
  let binary;
  const options = ['-O3', '--shrinkLevel', '1', '--converge', '--enable', 'simd', '--runtime', 'stub', '--noAssert'];
  // Warning 112 is about passing vectors to JavaScript, which no kernel does.
  options.push('--importMemory', '--noExportMemory', '--disableWarning', '112', '--outFile', 'kernel.wasm');
  const { error } = await asc.main([`src/core/kernels/assembly/${name}.ts`, ...options], {
    stderr: process.stderr,
    writeFile: (_, contents) => void (binary = contents),
  });
  if (error) throw error;
  return binary;
}

const LOAD_OF_FLAGS = '41ffffff3f280200';
const PLACE_OF_FLAGS = 256;
const SHIFT = 41;

/** A character for each byte gzips far better than base64, and the shift makes the common bytes printable. */
function textOf(name, binary) {
  // The code of `fixedFlags` becomes `i32.const <flags>`, and `nop`s that keep its length.
  const [firstPart, ...laterParts] = Buffer.from(binary).toString('hex').split(LOAD_OF_FLAGS);
  if (laterParts.length !== KERNELS[name]) {
    throw new Error(`expected ${KERNELS[name]} loads of the flags in the kernel ${name}, got ${laterParts.length}`);
  }
  const constant = [0x41, PLACE_OF_FLAGS, ...Array(LOAD_OF_FLAGS.length / 2 - 2).fill(0x01)];
  const bytesOf = (hex) => [...Buffer.from(hex, 'hex')];
  const codes = [...bytesOf(firstPart), ...laterParts.flatMap((part) => [...constant, ...bytesOf(part)])];
  return String.fromCharCode(...codes.map((code) => (code === PLACE_OF_FLAGS ? code : (code + SHIFT) & 255)));
}

let source = `// Written by scripts/generate/kernels.mjs.
export const bytesOf = (text: string, flags: number): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(text, (one) => (one === '${String.fromCharCode(PLACE_OF_FLAGS)}' ? flags : one.charCodeAt(0) - ${SHIFT}));
`;
for (const name of Object.keys(KERNELS)) {
  const text = JSON.stringify(textOf(name, await compile(name)));
  source += `export const ${name} = { name: '${name}' as const, text: ${text} };\n`;
}
mkdirSync('src/core/kernels/generated', { recursive: true });
writeFileSync('src/core/kernels/generated/binary.ts', source);
