// The JSON in which Hugging Face, timm, LeRobot and people's own scripts keep normalization statistics.
import { describe, formatError, isObject, mapFields, within } from '../../core/checks/index.js';
import { readTensor, type View } from '../../core/tensor/index.js';
import { combineStats, type Moments } from '../../statistics/index.js';
import { namesPosition } from '../tables/index.js';
import { fromJson, parseJson } from '../text/index.js';
import { fromNumpyArrays, type Arrays } from './bare-arrays.js';

type Fields = Record<string, unknown>;

/** In characters. The episodes of a large data set come a line at a time, so this does not bound them. */
const LONGEST_DOCUMENT = 16 << 20;
/** Of lists, and of objects. */
const DEEPEST = 32;

const PREPROCESSOR = /"(image_mean|image_processor_type|feature_extractor_type|pretrained_cfg)"\s*:/;
/** As in `{"action": {"min": [`. */
const ARRAYS_BY_NAME = String.raw`\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\{\s*"(?:min|max|mean|std|count|q\d\d)"\s*:\s*\[`;
const EPISODES = /* @__PURE__ */ new RegExp(
  String.raw`^[\s[]*\{\s*(?:"episode_index"\s*:\s*[\d."]+\s*,\s*"stats"\s*:|"stats"\s*:\s*${ARRAYS_BY_NAME})`,
);
/** timm's labels may come before its statistics, and be too many to see past. */
const LABELLED_MODEL = /^\s*\{\s*[\r\n]\s*"architecture"[^]*"label_names"/;
/** As in `mean`, `stds` or `action_mean`: what it is of, and which it is. */
const STATISTIC = /^(?:(.+)[_./ -])?(mean|std|var|variance|min|max|count|q\d\d)s?$/;

/** Empties the lines of comments and code fences, which the reader of logs passes over too. */
const withoutRemarks = (text: string): string => text.replace(/^[ \t]*(#|\/\/|```).*/gm, '');

export const namesStatistic = (json: string): boolean => /^\s*\{[^]*(mean|std|min|max)s?"\s*:/.test(json);

/** Whether the start of a text shows one of these files, and so no log. */
export function looksLikeForeignJson(head: string): boolean {
  const json = withoutRemarks(head);
  if (/^\s*\{/.test(json) && PREPROCESSOR.test(json)) return true;
  return EPISODES.test(json) || LABELLED_MODEL.test(json) || listsOnlyStatistics(json);
}

/** One object, with no step, whose lists of numbers are all named as statistics. A log has others, or many objects. */
function listsOnlyStatistics(head: string): boolean {
  if (!/^\s*\{/.test(head) || /\}\s*\{/.test(head)) return false;
  const fields = [...head.matchAll(/"([^"]*)"\s*:(?!\s*\{)\s*(\[[\s[]*(?:"?-?\d|-?Inf|NaN))?/g)];
  const lists = fields.filter(([, name, numbers]) => numbers && name !== 'shape').map(([, name]) => name);
  if (namesPosition(fields.map(([, name]) => name)) || !lists.every((name) => STATISTIC.test(name))) return false;
  // The first list may be too long to see past, but "reward_mean" alone is a metric.
  return lists.some((name) => /^(mean|min|max)s?$|(std|var|variance)s?$/.test(name));
}

/** `undefined` for JSON of any other kind. */
export function readForeignJson(text: string): Moments | Record<string, Moments> | undefined {
  const json = withoutRemarks(text);
  if (EPISODES.test(json) && /"episode_index"|\}[\s,]*\{/.test(json)) return readEpisodes(json);
  if (PREPROCESSOR.test(json)) return readPreprocessor(parse(json) as Fields);
  const found = namesStatistic(json) ? findStatistics(parse(json)) : {};
  const keys = Object.keys(found);
  if (keys.length === 0) return undefined;
  return keys.length === 1 && keys[0] === '' ? readMoments(found['']) : mapFields(found, readMoments);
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
  if (Array.isArray(value) && depth < DEEPEST) return value.map((item) => withNonFinite(item, depth + 1));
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

/** These reverse the channels, unless `do_flip_channel_order` is false. */
const FLIPS_CHANNELS = /^(MobileViT|Tvp|PPLCNet|PPOCRV5ServerDet|PPOCRV6SmallRec|UVDoc)/;
/** These have a mean and a std that they do not use, unless `do_normalize` is true. */
const ONLY_RESCALES = /^(MobileViT|RTDetr|Gemma4)/;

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
  // timm has none of the settings below, and does what their defaults say.
  const type = String(config.image_processor_type ?? config.feature_extractor_type);
  const { do_rescale: rescales = true, do_normalize: asksToNormalize = !ONLY_RESCALES.test(type) } = config;
  const normalizes = Boolean(asksToNormalize) && !type.startsWith('MobileViT');
  const inputScale = rescales ? (config.rescale_factor ?? 1 / 255) : 1;
  if (typeof inputScale !== 'number' || !(inputScale > 0 && inputScale < Infinity)) {
    throw formatError(`expected "rescale_factor" to be a number above 0, got ${describe(inputScale)}`);
  }
  // ViViT and EfficientNet may subtract 1 after rescaling, and EfficientNet may divide by the std a second time.
  const offset = rescales && (config.offset === true || config.rescale_offset === true) ? 1 : 0;
  const power = Number(normalizes) + Number(config.include_top === true);
  const means = mean.data.map((value) => (normalizes ? value : 0) + offset);
  const stds = std.data.map((value) => value ** power);
  if (config.do_flip_channel_order ?? config.do_flip_channels ?? FLIPS_CHANNELS.test(type)) {
    const stats = `momentsFrom({mean: [${means.join(', ')}], std: [${stds.join(', ')}]})`;
    throw formatError(
      'expected a preprocessor that keeps the order of the channels, got one that reverses them (do_flip_channel_order), ' +
        `which a scaler cannot do; use standardScaler(${stats}, {inputScale: ${inputScale}}), and reverse them yourself`,
    );
  }
  return { ...fromNumpyArrays({ mean: { ...mean, data: means }, std: { ...std, data: stds } }), inputScale };
}

/** The fields that are named as statistics, at any depth, by what they are of: `''`, `action` or `robot/action`. */
function findStatistics(json: unknown): Record<string, Fields> {
  const groups = new Map<string, Fields>();
  function search(fields: unknown, path: readonly string[]): void {
    if (!isObject(fields) || path.length > DEEPEST) return;
    for (const [name, value] of Object.entries(fields)) {
      search(value, [...path, name]);
      const [, subject, statistic] = STATISTIC.exec(name) ?? [];
      if (statistic === undefined || isObject(value)) continue;
      const key = (subject === undefined ? path : [...path, subject]).join('/');
      groups.set(key, { ...groups.get(key), [statistic === 'var' ? 'variance' : statistic]: value });
    }
  }
  search(json, []);
  // A lone "max" or "count" is a setting of something else.
  const isStatistics = (fields: Fields): boolean =>
    'mean' in fields || 'std' in fields || ('min' in fields && 'max' in fields);
  return Object.fromEntries([...groups].filter(([, fields]) => isStatistics(fields)));
}

/** Quantiles are passed over: LeRobot's are averages over episodes, and can be far off. */
function readMoments(fields: Fields): Moments {
  const names = ['mean', 'std', 'variance', 'min', 'max', 'count'];
  const arrays: Arrays = Object.fromEntries(names.map((name) => [name, readArray(fields, name)]));
  const spread = arrays.std ?? arrays.variance;
  if (arrays.mean ? !spread : spread || !arrays.min || !arrays.max) {
    throw formatError(`expected "mean" and "std", or "min" and "max", got ${describe(fields)}`);
  }
  const moments = fromNumpyArrays(arrays);
  // The one channel of LeRobot's depth images, as [3, 1, 1] is three.
  return arrays.mean?.shape.join() === '1,1,1' ? { ...moments, featureAxis: [-3] } : moments;
}

function readEpisodes(text: string): Record<string, Moments> {
  const episodes = new Map<unknown, Record<string, Moments>>();
  function add(record: unknown): void {
    const { episode_index: episode = episodes.size, stats } = Object(record) as Fields;
    if (!isObject(stats)) throw formatError(`expected statistics by name, got ${describe(stats)}`);
    // An episode that was written again counts once, as in LeRobot.
    episodes.set(episode, mapFields(findStatistics(stats), readMoments));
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
