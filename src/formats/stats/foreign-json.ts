// The JSON in which Hugging Face, timm and LeRobot keep normalization statistics.
import { describe, formatError, isObject, mapFields, within } from '../../checks/index.js';
import { combineStats, type Moments } from '../../statistics/index.js';
import { readTensor, type View } from '../../tensor/index.js';
import { fromNumpyFigures } from './figures.js';

type Fields = Record<string, unknown>;

/** In characters. The episodes of a large data set come a line at a time, so this does not bound them. */
const LONGEST_DOCUMENT = 16 << 20;

const PREPROCESSOR = /"(image_mean|image_processor_type|feature_extractor_type|pretrained_cfg)"\s*:/;
const EPISODES = /^\s*\{\s*"episode_index"\s*:\s*\d+\s*,\s*"stats"\s*:/;
const DATA_SET = /^\s*\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\{\s*"(min|max|mean|std|count)"\s*:\s*\[/;

/** Whether the start of a text shows one of these files, and so no log. */
export const looksLikeForeignJson = (head: string): boolean =>
  /^\s*\{/.test(head) && [PREPROCESSOR, EPISODES, DATA_SET].some((pattern) => pattern.test(head));

/** `undefined` for JSON of any other kind. */
export function readForeignJson(text: string): Moments | Record<string, Moments> | undefined {
  if (EPISODES.test(text)) return readEpisodes(text);
  if (DATA_SET.test(text)) return readDataSet(parse(text));
  return PREPROCESSOR.test(text) ? readPreprocessor(parse(text)) : undefined;
}

function parse(text: string): Fields {
  if (text.length > LONGEST_DOCUMENT) {
    throw formatError(
      `expected at most 16 MiB of another tool's JSON, got ${text.length} characters; save the arrays as .npz`,
    );
  }
  try {
    // Python writes NaN bare, and a null in a list is read as one.
    return JSON.parse(text.replace(/\bNaN(?=\s*[,\]])/g, 'null')) as Fields;
  } catch (cause) {
    throw formatError(`expected whole JSON, got text that is cut off or damaged`, { cause });
  }
}

function readFigure(fields: Fields, name: string): View | undefined {
  if (fields[name] === undefined || fields[name] === null) return undefined;
  try {
    return readTensor(fields[name]);
  } catch (cause) {
    throw formatError(`"${name}": ${(cause as Error).message}`, { cause });
  }
}

function readPreprocessor(json: Fields): Moments {
  const timm = json.pretrained_cfg;
  const config = [timm, json.config, json.image_processor].find(isObject) ?? json;
  const [meanName, stdName] = config === timm ? ['mean', 'std'] : ['image_mean', 'image_std'];
  const [mean, std] = [readFigure(config, meanName), readFigure(config, stdName)];
  if (mean === undefined || std === undefined) {
    throw formatError(
      `expected "${meanName}" and "${stdName}", got a preprocessor with no statistics; ` +
        "if the model's card gives some, pass them to momentsFrom()",
    );
  }
  if (config === timm) return fromNumpyFigures({ mean, std });

  const { do_rescale: rescales = true, do_normalize: normalizes = true } = config;
  const inputScale = rescales ? (config.rescale_factor ?? 1 / 255) : 1;
  if (typeof inputScale !== 'number' || !(inputScale > 0 && inputScale < Infinity)) {
    throw formatError(`expected "rescale_factor" to be a number above 0, got ${describe(inputScale)}`);
  }
  // ViViT and EfficientNet may subtract 1 after rescaling, and EfficientNet may divide by the std a second time.
  const offset = rescales && (config.offset === true || config.rescale_offset === true) ? 1 : 0;
  const power = Number(normalizes !== false) + Number(config.include_top === true);
  const figures = {
    mean: { ...mean, data: mean.data.map((value) => (normalizes === false ? 0 : value) + offset) },
    std: { ...std, data: std.data.map((value) => value ** power) },
  };
  return { ...fromNumpyFigures(figures), inputScale };
}

/** Its quantiles are averages over episodes, and can be far off, so they are passed over. */
function readDataSet(json: unknown): Record<string, Moments> {
  if (!isObject(json)) throw formatError(`expected statistics by name, got ${describe(json)}`);
  return mapFields(json, (fields) => {
    const [mean, std, min, max, count] = ['mean', 'std', 'min', 'max', 'count'].map((name) =>
      isObject(fields) ? readFigure(fields, name) : undefined,
    );
    if (mean === undefined || std === undefined)
      throw formatError(`expected "mean" and "std", got ${describe(fields)}`);
    return fromNumpyFigures({ mean, std, min, max, count });
  });
}

function readEpisodes(text: string): Record<string, Moments> {
  const episodes = new Map<unknown, Record<string, Moments>>();
  text.split('\n').forEach((line, index) => {
    if (line.trim() === '') return;
    within(`line ${index + 1}`, () => {
      const { episode_index: episode, stats } = Object(parse(line)) as Fields;
      // An episode that was written again counts once, as in LeRobot.
      episodes.set(episode, readDataSet(stats));
    });
  });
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
