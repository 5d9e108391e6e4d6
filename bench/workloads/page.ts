// What bench/sections/chromium.ts bundles and runs in a page.
import * as tf from '@tensorflow/tfjs';
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import type { Row } from '../harness.js';
import { makeLivedIn } from './lived-in.js';
import { raceMoments, tfjs, usualCases } from './moments.js';
import { raceNumbers } from './numbers.js';
import { imageCases, raceScaling } from './scaling.js';

export async function run(): Promise<Record<string, Row[]>> {
  setWasmPaths('/');
  if (!(await tf.setBackend('wasm'))) throw new Error("TF.js's WebAssembly backend did not start");
  makeLivedIn();
  return {
    '`scanMoments` on float32': await raceMoments(usualCases, { 'TF.js wasm': tfjs }),
    scaling: await raceScaling(imageCases),
    'streams of numbers': await raceNumbers(),
  };
}
