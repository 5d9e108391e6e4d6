// scanMoments on batches, beside TF.js's WebAssembly backend and NumPy.
import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { printTable } from '../harness.js';
import { numpyMoments } from '../numpy.js';
import { startPython } from '../python.js';
import { randomTensor } from '../workloads/data.js';
import { makeLivedIn } from '../workloads/lived-in.js';
import { float32Case, raceMoments, tfjs, usualCases, type Case } from '../workloads/moments.js';

const oddCases = [
  float32Case([1000, 37], 1),
  float32Case([257, 1001], 1),
  float32Case([300, 5003], 1),
  float32Case([13, 20011], 0),
  float32Case([301, 257], 0),
  float32Case([500, 7, 11], 1),
  float32Case([32, 512, 7, 7], 1),
  float32Case([8, 150528], 1),
];

const view = (name: string, stored: number[], stride: number[]): Case => ({
  name: `4096×128, ${name}`,
  axis: 1,
  make: () => ({ data: randomTensor(stored).data, shape: [4096, 128], stride }),
});
const otherCases: Case[] = [
  { name: '4096×128 around 1000', axis: 1, make: () => randomTensor([4096, 128], Float32Array, 1000) },
  { name: '4096×128 float64', axis: 1, make: () => randomTensor([4096, 128], Float64Array) },
  { name: '16×224×224×3 uint8', axis: 3, make: () => randomTensor([16, 224, 224, 3], Uint8Array) },
  view('transposed', [128, 4096], [1, 4096]),
  view('cut from 160 columns', [4096, 160], [160, 1]),
  view('every other column', [4096, 256], [256, 2]),
];

if (!(await tf.setBackend('wasm'))) throw new Error("TF.js's WebAssembly backend did not start");
makeLivedIn();
const numpy = startPython();
try {
  const float64 = numpy && { 'NumPy, float64': numpyMoments(numpy, 'float64') };
  const peers = { 'TF.js wasm': tfjs, ...float64, ...(numpy && { 'NumPy, float32': numpyMoments(numpy, 'float32') }) };
  printTable("`scanMoments` on float32, as a multiple of each peer's speed", await raceMoments(usualCases, peers));
  printTable('Odd shapes', await raceMoments(oddCases, peers));
  if (float64) printTable('Offsets, other dtypes and views', await raceMoments(otherCases, float64));
} finally {
  numpy?.stop();
}
