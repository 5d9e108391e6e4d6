// Compiles each kernel of src/core/kernels/assembly to WebAssembly by itself, so that an app bundles only those it uses.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

const FOLDER = 'src/core/kernels';
const ENTRY = `${FOLDER}/assembly/entry.ts`;

/**
 * The file of each kernel, and how many variants it has. Variant `n` is compiled with `n` for its flags, which drops
 * every branch on them and halves the time of a loop.
 */
const KERNELS = {
  sum: { file: 'sum', variants: 16 },
  total: { file: 'sum', variants: 1 },
  sumHigher: { file: 'sum', variants: 16 },
  mergeSums: { file: 'merge' },
  scale: { file: 'scale', variants: 8 },
  scaleFloat32: { file: 'scale', variants: 2 },
  pickRows: { file: 'pick' },
  spread: { file: 'spread' },
  multiply: { file: 'multiply' },
  countLogarithms: { file: 'count-logarithms' },
  exponentiate: { file: 'exponentiate' },
  scaleRows: { file: 'scale-rows' },
  smoothRow: { file: 'means' },
  startSums: { file: 'means' },
  addSums: { file: 'means' },
  divideSums: { file: 'means' },
};

/** Makes a `Kernel` of workspace.ts from a function that works down one group of 4 columns. */
const variantOf = (name, flags) => `
  export function ${name}${flags}(start: i32, groups: i32, groupPitch: i32, rows: i32, rowPitch: i32, first: i32): void {
    for (let group = first; group < first + groups; group++, start += groupPitch) {
      inline.always(${name}((Part.Slots + group * Size.Group) * 8, start, rows, rowPitch${KERNELS[name].variants > 1 ? `, ${flags}` : ''}));
    }
  }`;

/** A module that exports the variants in order, or the function itself if it has none. */
function entryOf(name, { file, variants }) {
  if (variants === undefined) return `export { ${name} } from './${file}';`;
  const imports = [`import { Part, Size } from '../memory-map';`, `import { ${name} } from './${file}';`];
  return [...imports, ...Array.from({ length: variants }, (_, flags) => variantOf(name, flags))].join('\n');
}

async function compile(entry) {
  let binary;
  const options = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--importMemory', '--noExportMemory'];
  // Warning 112 is about passing vectors to JavaScript, which no kernel does.
  options.push('--disableWarning', '112', '--outFile', 'kernel.wasm');
  const { error } = await asc.main([ENTRY, ...options], {
    stderr: process.stderr,
    readFile: (path) => (path === ENTRY ? entry : existsSync(path) ? readFileSync(path, 'utf8') : null),
    writeFile: (_, contents) => void (binary = contents),
  });
  if (error) throw error;
  return Buffer.from(binary);
}

let source = '// Written by scripts/generate/kernels.mjs.\n';
for (const [name, kernel] of Object.entries(KERNELS)) {
  const binary = await compile(entryOf(name, kernel));
  source += `export const ${name} = { name: '${name}' as const, base64: '${binary.toString('base64')}' };\n`;
}
mkdirSync(`${FOLDER}/generated`, { recursive: true });
writeFileSync(`${FOLDER}/generated/binary.ts`, source);
