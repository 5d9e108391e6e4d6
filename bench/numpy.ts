import type { PythonPeer } from './python.js';
import type { Peer } from './workloads/moments.js';

/** NumPy's `mean` and `var`, summed in this type. */
export const numpyMoments =
  (numpy: PythonPeer, sums: 'float32' | 'float64'): Peer =>
  async (x, sampleAxes) => {
    const how = `(${sampleAxes},), dtype='${sums}'`;
    const { run, evaluate } = await numpy.rival({ tensors: { x }, work: `mean, var = x.mean(${how}), x.var(${how})` });
    const results = async () => [await evaluate('mean'), await evaluate('var')];
    return { run, results, tolerance: sums === 'float64' ? 1e-9 : 0.02 };
  };
