import { LOG_FORMATS } from '../formats/index.js';
import { parseJson } from '../../../formats/text/index.js';
import type { Folder } from '../log-format.js';
import type { Params, RunFacts } from '../run-details.js';
import { flattenParams } from './param-values.js';
import { parseYamlParams } from './yaml-params.js';

/** Lightning's, Ultralytics', RLlib's and plain ones. Where two give one parameter, the earlier wins. */
const PARAM_FILES = ['hparams', 'args', 'params', 'config'].flatMap((stem) =>
  ['yaml', 'yml', 'json'].map((extension) => `${stem}.${extension}`),
);
/** Hydra marks the folder of a job, whose loggers make folders of their own in it. */
const HYDRA_FILES = ['', '../', '../../'].map((up) => `${up}.hydra/config.yaml`);
const WRAPPER = /\/value(?=\/|$)/;

/** Whether a file of this name holds parameters, and so is no log. */
export const isParamFile = (name: string): boolean => PARAM_FILES.includes(name);

const parseJsonParams = (text: string): Params => (text.trim() === '' ? {} : flattenParams(parseJson(text)));

/** What the files in a run's folder, or beside its log, say of it. */
export function factsInFolder(folder: Folder): RunFacts {
  const facts = LOG_FORMATS.reduce<RunFacts | undefined>(
    (found, format) => found ?? format.factsIn?.(folder),
    undefined,
  );
  // A tracker's run has all its parameters, wherever its folder lies.
  if (facts && 'id' in facts) return facts;
  const hydra = HYDRA_FILES.reduce<Params | undefined>(
    (found, name) => found ?? folder.read(name, parseYamlParams),
    undefined,
  );
  const files = PARAM_FILES.map((name) =>
    folder.read(name, name.endsWith('.json') ? parseJsonParams : parseYamlParams),
  );
  const params = files.reduceRight<Params>((later, file) => ({ ...later, ...unwrapped(file ?? {}) }), hydra ?? {});
  return { ...facts, params: { ...params, ...facts?.params } };
}

/** Weights & Biases' `config.yaml` has each value under a key `value`, beside its own bookkeeping. */
function unwrapped(params: Params): Params {
  const own = Object.entries(params).filter(([name]) => !/^(wandb_version$|_wandb\/|[^/]+\/desc$)/.test(name));
  if (!own.every(([name]) => WRAPPER.test(name))) return params;
  return Object.fromEntries(own.map(([name, value]) => [name.replace(WRAPPER, ''), value]));
}
