// The JSON in which Hugging Face, timm and LeRobot keep normalization statistics.
import { describe, formatError, isObject, mapFields, within } from '../../core/checks/index.js';
import { combineStats, type Moments } from '../../statistics/index.js';
import { readTensor, type View } from '../../core/tensor/index.js';
import { fromJson, parseJson } from '../text/index.js';
import { fromNumpyArrays } from './bare-arrays.js';

type Fields = Record<string, unknown>;

/** In characters. The episodes of a large data set come a line at a time, so this does not bound them. */
const LONGEST_DOCUMENT = 16 << 20;
const DEEPEST_LIST = 32;

const PREPROCESSOR = /"(image_mean|image_processor_type|feature_extractor_type|pretrained_cfg)"\s*:/;
/** As in `{"action": {"min": [`. */
const ARRAYS_BY_NAME = String.raw`\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\{\s*"(?:min|max|mean|std|count|q\d\d)"\s*:\s*\[`;
const DATA_SET = /* @__PURE__ */ new RegExp(String.raw`^\s*${ARRAYS_BY_NAME}`);
const EPISODES = /* @__PURE__ */ new RegExp(
  String.raw`^[\s[]*\{\s*(?:"episode_index"\s*:\s*[\d."]+\s*,\s*"stats"\s*:|"stats"\s*:\s*${ARRAYS_BY_NAME})`,
);
/** timm's labels may come before its statistics, and be too many to see past. */
const LABELLED_MODEL = /^\s*\{\s*[\r\n]\s*"architecture"[^]*"label_names"/;

/** Empties the lines of comments and code fences, which the reader of logs passes over too. */
const withoutRemarks = (text: string): string => text.replace(/^[ \t]*(#|\/\/|```).*/gm, '');

/** Whether the start of a text shows one of these files, and so no log. */
export function looksLikeForeignJson(head: string): boolean {
  const json = withoutRemarks(head);
  if (/^\s*\{/.test(json) && PREPROCESSOR.test(json)) return true;
  return [EPISODES, DATA_SET, LABELLED_MODEL].some((pattern) => pattern.test(json));
}

/** `undefined` for JSON of any other kind. */
export function readForeignJson(text: string): Moments | Record<string, Moments> | undefined {
  const json = withoutRemarks(text);
  if (EPISODES.test(json)) return readEpisodes(json);
  if (DATA_SET.test(json)) return readDataSet(parse(json));
  return PREPROCESSOR.test(json) ? readPreprocessor(parse(json) as Fields) : undefined;
}

function parse(text: string): unknown {
  if (text.length > LONGEST_DOCUMENT) {
    throw formatError(
      `expected at most 16 MiB of another tool's JSON, got ${text.length} characters; save the arrays as .npz`,
    );
  }
  try {
    return parseJson(text);
  } catch (cause) {
    throw formatError(`${(cause as Error).message}; if the file is cut off, copy it again`, { cause });
  }
}

/** Python's bare `NaN` and `Infinity` come from the parser as text. */
function withNonFinite(value: unknown, depth = 0): unknown {
  if (Array.isArray(value) && depth < DEEPEST_LIST) return value.map((item) => withNonFinite(item, depth + 1));
  return fromJson(value);
}

function readArray(fields: Fields, name: string): View | undefined {
  if (fields[name] === undefined || fields[name] === null) return undefined;
  try {
    return readTensor(withNonFinite(fields[name]));
  } catch (cause) {
    throw formatError(`"${name}": ${(cause as Error).message}`, { cause });
  }
}

function readPreprocessor(json: Fields): Moments {
  const timm = json.pretrained_cfg;
  const config = [timm, json.config, json.image_processor].find(isObject) ?? json;
  const [meanName, stdName] = config === timm ? ['mean', 'std'] : ['image_mean', 'image_std'];
  const [mean, std] = [readArray(config, meanName), readArray(config, stdName)];
  if (mean === undefined || std === undefined) {
    throw formatError(
      `expected "${meanName}" and "${stdName}", got a preprocessor with no statistics; ` +
        "if the model's card gives some, pass them to momentsFrom()",
    );
  }
  if (config === timm) return fromNumpyArrays({ mean, std });

  const { do_rescale: rescales = true, do_normalize: normalizes = true } = config;
  const inputScale = rescales ? (config.rescale_factor ?? 1 / 255) : 1;
  if (typeof inputScale !== 'number' || !(inputScale > 0 && inputScale < Infinity)) {
    throw formatError(`expected "rescale_factor" to be a number above 0, got ${describe(inputScale)}`);
  }
  // ViViT and EfficientNet may subtract 1 after rescaling, and EfficientNet may divide by the std a second time.
  const offset = rescales && (config.offset === true || config.rescale_offset === true) ? 1 : 0;
  const power = Number(normalizes !== false) + Number(config.include_top === true);
  const values = {
    mean: { ...mean, data: mean.data.map((value) => (normalizes === false ? 0 : value) + offset) },
    std: { ...std, data: std.data.map((value) => value ** power) },
  };
  return { ...fromNumpyArrays(values), inputScale };
}

/** Its quantiles are averages over episodes, and can be far off, so they are passed over. */
function readDataSet(json: unknown): Record<string, Moments> {
  if (!isObject(json)) throw formatError(`expected statistics by name, got ${describe(json)}`);
  return mapFields(json, (fields) => {
    const [mean, std, min, max, count] = ['mean', 'std', 'min', 'max', 'count'].map((name) =>
      isObject(fields) ? readArray(fields, name) : undefined,
    );
    if (mean === undefined || std === undefined)
      throw formatError(`expected "mean" and "std", got ${describe(fields)}`);
    return fromNumpyArrays({ mean, std, min, max, count });
  });
}

function readEpisodes(text: string): Record<string, Moments> {
  const episodes = new Map<unknown, Record<string, Moments>>();
  function add(record: unknown): void {
    const { episode_index: episode = episodes.size, stats } = Object(record) as Fields;
    // An episode that was written again counts once, as in LeRobot.
    episodes.set(episode, readDataSet(stats));
  }
  function addLine(line: string, index: number): void {
    if (line.trim() !== '') within(`line ${index + 1}`, () => add(parse(line)));
  }
  if (/^\s*\[/.test(text)) (parse(text) as unknown[]).forEach(add);
  else text.split(/\r\n?|\n/).forEach(addLine);
  return [...episodes].reduce<Record<string, Moments>>((total, [episode, stats]) => {
    try {
      return combineStats(total, stats);
    } catch (cause) {
      throw formatError(`episode ${describe(episode)}: ${(cause as Error).message.replace(/^.*?argument \d: /, '')}`, {
        cause,
      });
    }
  }, {});
}
