import pickle from 'pickleparser';
import { isObject, setField } from '../../../core/checks/index.js';
import { Zip } from '../../../formats/zip/zip.js';
import type { Params, ParamValue, RunFacts } from '../run-details.js';

const LARGEST_PICKLE = 2 ** 20;
/** These are private, or say where the run is and not what it is, and so would differ in every run. */
const NO_PARAM = /^(_.*|output_dir|logging_dir|run_name|hub_model_id|local_rank|distributed_state)$/;

const isScalar = (value: unknown): value is ParamValue => ['number', 'string', 'boolean'].includes(typeof value);

/**
 * The facts in Hugging Face's `training_args.bin`, a zip with a pickle in it. The parser makes a plain object of each
 * class that the pickle names, and runs nothing. `undefined` for any other content, such as a Git LFS pointer.
 */
export function trainingArguments(bytes: Uint8Array): RunFacts | undefined {
  const fields = unpickle(bytes);
  if (!isObject(fields)) return undefined;
  const params: Params = {};
  for (const [name, field] of Object.entries(fields)) {
    const value = NO_PARAM.test(name) ? undefined : paramOf(field);
    if (value !== undefined) setField(params, name, value);
  }
  const { metric_for_best_model: metric, greater_is_better: isGreaterBetter } = params;
  if (typeof metric !== 'string') return { params };
  const mode = typeof isGreaterBetter !== 'boolean' ? undefined : isGreaterBetter ? 'max' : 'min';
  return { params, goal: { metric: metric.startsWith('eval_') ? metric : `eval_${metric}`, mode } };
}

function unpickle(bytes: Uint8Array): unknown {
  try {
    const zip = Zip.of(bytes);
    const entry = [...zip.entries.values()].find(({ name }) => name.endsWith('/data.pkl'));
    return entry && entry.size <= LARGEST_PICKLE ? new pickle.Parser().parse(zip.read(entry)) : undefined;
  } catch {
    return undefined;
  }
}

function paramOf(field: unknown): ParamValue | undefined {
  if (Array.isArray(field)) return field.every(isScalar) ? JSON.stringify(field) : undefined;
  // A member of an enum is its class called with its value.
  const value = isObject(field) && Array.isArray(field.args) && field.args.length === 1 ? field.args[0] : field;
  return isScalar(value) ? value : undefined;
}
