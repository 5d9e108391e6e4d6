// scanMoments where WebAssembly is forbidden, beside a TF.js that may still use it.
import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { printTable } from '../harness.js';
import { makeLivedIn } from '../workloads/lived-in.js';
import { raceMoments, tfjs, usualCases } from '../workloads/moments.js';

if (!(await tf.setBackend('wasm'))) throw new Error("TF.js's WebAssembly backend did not start");
Reflect.deleteProperty(WebAssembly, 'Module');
makeLivedIn();
printTable('`scanMoments` without WebAssembly', await raceMoments(usualCases, { 'TF.js wasm': tfjs }));
