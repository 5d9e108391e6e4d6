import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { aName, checkOptions, within } from '../../core/checks/index.js';
import { withinFile } from '../../formats/files/file-error.js';
import { toPath } from '../../formats/files/path.js';
import { factsInFolder } from '../logs/params/param-files.js';
import { mergeFacts, type RunFacts } from '../logs/run-details.js';
import { DiskFolder } from './disk-folder.js';
import { logStream } from './log-stream.js';
import { filesAt } from './run-files.js';

/**
 * The parameters of a run as a flat record, with names such as `optimizer/lr`, or `{}` if it has none. `path` is a log
 * or the folder of one run, or MLflow's SQLite store, of which `run` names the run. They come from MLflow, Weights &
 * Biases, TensorBoard's hyperparameters or Hugging Face's arguments, and from `hparams`, `args`, `params` and `config`
 * files in YAML or JSON beside the log, and `.hydra/config.yaml` there or up to two folders above. Where two give one
 * name, the earlier in this list wins.
 *
 * A list becomes JSON text, and a null is left out. MLflow's text becomes a number or a boolean where it spells one.
 * YAML's tags are never run: Python's tuples are lists, and its other objects are passed over. A file of more than
 * 1 MiB or 32 levels, or with aliases that expand past 8 MiB, is a `FormatError`.
 *
 * @example
 * ```ts
 * import { mkdirSync, writeFileSync } from 'node:fs';
 * import { readParams } from 'rxjs-metrics/node';
 *
 * mkdirSync('version_0');
 * writeFileSync('version_0/hparams.yaml', 'optimizer:\n  lr: 0.01\n');
 * console.log((await readParams('version_0'))['optimizer/lr']); // → 0.01
 * ```
 */
export async function readParams(
  path: string | URL,
  options: { readonly run?: string } = {},
): Promise<Record<string, number | string | boolean>> {
  const run = within('readParams', () => toPath(path));
  within('readParams', () => checkOptions(options, { run: aName }));
  const status = await withinFile(run, () => stat(run));
  let facts = mergeFacts({}, factsInFolder(new DiskFolder(status.isDirectory() ? run : dirname(run))));
  const onFacts = (more: RunFacts): unknown => more.run === undefined && (facts = mergeFacts(facts, more));
  // A pipe can be read only once, which is for its entries.
  if (status.isFile() || (status.isDirectory() && filesAt(run, status))) {
    await logStream(run, { ...options, onlyFacts: true, onFacts }).forEach(() => {});
  }
  return facts.params;
}
