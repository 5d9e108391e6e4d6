import * as tf from '@tensorflow/tfjs';
import { setTimeout as sleep } from 'node:timers/promises';

/** TF.js's CPU backend with the reads of a GPU: late, out of order, and failing if the memory is freed meanwhile. */
export async function useSlowBackend() {
  if (!tf.findBackendFactory('slow')) {
    const backend: any = await tf.findBackendFactory('cpu')();
    let reads = 0;
    backend.read = async (dataId: object) => {
      await sleep(reads++ % 2 === 0 ? 6 : 1);
      return backend.data.get(dataId).values;
    };
    backend.readSync = () => {
      throw new Error('a blocking read');
    };
    tf.registerBackend('slow', () => backend, -1);
    for (const kernel of tf.getKernelsForBackend('cpu')) tf.registerKernel({ ...kernel, backendName: 'slow' });
  }
  await tf.setBackend('slow');
}
