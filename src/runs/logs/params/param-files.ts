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

/** Whether a file of this name holds parameters, and so is no log. */
export const isParamFile = (name: string): boolean => PARAM_FILES.includes(name);

const parseJsonParams = (text: string): Params => (text.trim() === '' ? {} : flattenParams(parseJson(text)));

/** What the files in a run's folder, or beside its log, say of it. */
export function factsInFolder(folder: Folder): RunFacts {
  for (const format of LOG_FORMATS) {
    const facts = format.factsIn?.(folder);
    if (facts) return facts;
  }
  const hydra = HYDRA_FILES.reduce<Params | undefined>(
    (found, name) => found ?? folder.read(name, parseYamlParams),
    undefined,
  );
  const files = PARAM_FILES.map((name) =>
    folder.read(name, name.endsWith('.json') ? parseJsonParams : parseYamlParams),
  );
  return { params: files.reduceRight<Params>((params, earlier) => ({ ...params, ...earlier }), hydra ?? {}) };
}
