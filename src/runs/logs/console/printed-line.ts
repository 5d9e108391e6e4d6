import { isObject, setField } from '../../../core/checks/index.js';
import { cellValue } from '../../../formats/tables/index.js';
import { tryJson } from '../../../formats/text/index.js';
import { isMetricName } from '../../metric-names.js';
import { PHASE } from '../field.js';
import { positionIn, type Position } from './labels.js';
import { readShape, UNITS, type LineShape, type Pair, type Slot } from './line-shape.js';

/** Where in the training a line says that it stands. */
export interface Place {
  epoch: number | undefined;
  /** The step, which may start over in each epoch, and how many there are. */
  count: number | undefined;
  total: number | undefined;
}

/** What one line of console text holds. */
export interface PrintedLine extends Place {
  readonly metrics: Record<string, number>;
  phase?: string;
  /** Whether one of the metrics is named as a loss, an error or a score. */
  namesMetric: boolean;
  /** Set for a dict with a position and a metric, which is a row however rare its names are. */
  isRecord?: boolean;
  readonly bar: { readonly total: number | undefined; readonly isFull: boolean } | undefined;
}

interface KeyMeaning {
  readonly position: Position | undefined;
  readonly isMetric: boolean;
}

const MOST_SHAPES = 2000;
const DEEPEST_NESTING = 8;
/** No loop prints so much of one step. A longer line is data, such as a tensor. */
const LONGEST_READ = 2 ** 16;
/** With what makes a date, a time of day or a version of it, so that no part of those passes for a number. */
const NUMBER =
  /(?<![\w.@]|\w-|[a-z]\/|\.50?:)[-+]?(?:\.\d+|\d+(?:,\d+)*(?:[.:-]\d+)*|(?<!of )(?:nan|inf(?:inity)?)\b)(?:e[-+]?\d+)?/gi;
// eslint-disable-next-line no-control-regex -- Colours, moves of the cursor and backspaces.
const UNSEEN = /\x1b\[[\d;?]*[A-Za-z]|[\0-\x08\x1b]/g;
/** What Python prints for one number of PyTorch, JAX or NumPy. */
const WRAPPED =
  /\b(?:(?:tf\.)?tensor|array|np\.\w{1,8})\(\[?([^\s,()[\]]{1,40}) *\]?(?:, ?\w+=(?:[^()]|\(\)){1,80})?\)/gi;
const PYTHON_PARTS = /"[^"]*"|'([^']*)'|\b(?:None|True|False)\b|-?\b(?:nan|inf)\b|[()]/g;
const AS_JSON: Readonly<Record<string, string | undefined>> = {
  None: 'null',
  True: '1',
  False: '0',
  '(': '[',
  ')': ']',
};

/** Reads the lines of one log. */
export class PrintedLineReader {
  private readonly shapes = new Map<string, LineShape>();
  private readonly keys = new Map<string, KeyMeaning>();
  /** The unit that each metric first came in. */
  private readonly units = new Map<string, string>();

  /** `stepName` is the name that the caller has given for the step. */
  constructor(private readonly stepName?: string) {}

  /** `undefined` for a line that says nothing of the training. */
  read(printed: string): PrintedLine | undefined {
    if (printed.length > LONGEST_READ) return undefined;
    const text = asShown(printed);
    const dictStart = text.search(/\{['"]/);
    const dict = dictStart < 0 ? undefined : parseDict(text.slice(dictStart, text.lastIndexOf('}') + 1));
    const numbers: string[] = [];
    const shape = this.shapeOf(dict ? text.slice(0, dictStart) : text, numbers);
    const line = this.fill(shape, numbers);
    if (dict) this.addDict(line, dict);
    if (line.namesMetric) return line;
    return (line.epoch ?? line.count) === undefined || shape.isRemark ? undefined : line;
  }

  /** Whether a last line is only the start of one that has been printed before. */
  isCutOff(printed: string): boolean {
    const shape = asShown(printed).replace(NUMBER, '#').trimEnd();
    const known = [...this.shapes.keys()].map((other) => other.trimEnd());
    return shape.includes('#') && !known.includes(shape) && known.some((other) => other.startsWith(shape));
  }

  private shapeOf(text: string, numbers: string[]): LineShape {
    let key = '';
    let copied = 0;
    for (let found = NUMBER.exec(text); found; found = NUMBER.exec(text)) {
      key += `${text.slice(copied, found.index)}#`;
      copied = NUMBER.lastIndex;
      numbers.push(found[0]);
    }
    key += text.slice(copied);
    let shape = this.shapes.get(key);
    if (!shape) {
      if (this.shapes.size >= MOST_SHAPES) this.shapes.clear();
      this.shapes.set(key, (shape = readShape(key, this.stepName)));
    }
    return shape;
  }

  private fill(
    { epoch, count, pairs, namesMetric, isBar, progress }: LineShape,
    numbers: readonly string[],
  ): PrintedLine {
    const numberAt = (at: number | undefined): number | undefined => (at === undefined ? at : valueOf(numbers[at]));
    const metrics: Record<string, number> = {};
    for (const pair of pairs) {
      const value = this.valueOfPair(pair, numbers);
      if (value !== undefined) setField(metrics, pair.name, value);
    }
    const barTotal = numberAt(progress?.totalAt);
    const isFull = barTotal !== undefined && numberAt(progress?.at) === barTotal;
    const scaled = (slot: Slot | undefined): number => (numberAt(slot?.at) ?? NaN) * (slot?.scale ?? 1);
    const [epochs, steps] = [scaled(epoch), scaled(count)];
    return {
      epoch: Number.isFinite(epochs) ? epochs : undefined,
      count: Number.isInteger(steps) ? steps : undefined,
      total: numberAt(count?.totalAt),
      metrics,
      namesMetric,
      bar: isBar ? { total: barTotal, isFull } : undefined,
    };
  }

  private valueOfPair({ at, totalAt, name, unit }: Pair, numbers: readonly string[]): number | undefined {
    const value = unit === '%' ? cellValue(`${numbers[at]}%`, '.') : valueOf(numbers[at]);
    if (value === undefined || isTimestamp(name, value)) return undefined;
    if (totalAt !== undefined) {
      const total = valueOf(numbers[totalAt]);
      return /\./.test(numbers[at] + numbers[totalAt]) || !total ? undefined : value / total;
    }
    if (unit === '' && !this.units.has(name)) return value;
    // A time may be printed as 950ms and then as 1.2s.
    const first = this.units.get(name) ?? unit;
    this.units.set(name, first);
    return unit === first ? value : (value * (UNITS[unit] ?? 1)) / (UNITS[first] ?? 1);
  }

  private meaningOf(key: string): KeyMeaning {
    let meaning = this.keys.get(key);
    if (!meaning) {
      if (this.keys.size >= MOST_SHAPES) this.keys.clear();
      this.keys.set(key, (meaning = { position: positionIn([key], this.stepName), isMetric: isMetricName(key) }));
    }
    return meaning;
  }

  private addDict(line: PrintedLine, dict: Record<string, unknown>): void {
    let countRank = Infinity;
    forEachNumber(dict, (name, value) => {
      const { position, isMetric } = this.meaningOf(name);
      line.namesMetric ||= isMetric;
      if (position === undefined) setField(line.metrics, name, value);
      else if (!Number.isFinite(value)) return;
      else if (position === 'epoch') line.epoch = value;
      else if (position < countRank) [line.count, countRank] = [value, position];
    });
    const phase = Object.entries(dict).find(([name, value]) => PHASE.test(name) && typeof value === 'string');
    line.phase = phase?.[1] as string | undefined;
    line.isRecord = line.namesMetric && (line.epoch ?? line.count) !== undefined;
  }
}

/** The text that a terminal shows, with each number bare. A `#` of its own would pass for a number of a shape. */
function asShown(printed: string): string {
  const text = printed.replace(UNSEEN, '').replaceAll('#', ' ');
  return text.includes('(') ? text.replace(WRAPPED, '$1') : text;
}

/** `undefined` for a date, a time of day or a version. */
function valueOf(spelling: string): number | undefined {
  const plain = Number(spelling);
  return Number.isNaN(plain) ? (cellValue(spelling, '.') ?? cellValue(spelling, ',')) : plain;
}

/** In seconds or milliseconds since 1970. */
const isTimestamp = (name: string, value: number): boolean => value >= 1e9 && /time$|^ts?$/i.test(name);

/** As in JSON, a number may stand in quotes, and nested dicts give names such as `lr/backbone`. */
function forEachNumber(dict: object, take: (name: string, value: number) => void, prefix = '', depth = 0): void {
  for (const [key, value] of Object.entries(dict)) {
    const number: unknown = typeof value === 'string' ? cellValue(value, '.') : value;
    if (typeof number === 'number' || typeof number === 'boolean') take(prefix + key, Number(number));
    else if (isObject(value) && depth < DEEPEST_NESTING) forEachNumber(value, take, `${prefix}${key}/`, depth + 1);
  }
}

/** Python's own spelling of a dict, or JSON. */
function parseDict(text: string): Record<string, unknown> | undefined {
  const toJson = (part: string, quoted: string | undefined): string =>
    AS_JSON[part] ?? (part.startsWith('"') ? part : `"${(quoted ?? part).replace(/[\\"]/g, '')}"`);
  // Most dicts differ from JSON only by their quotes, and reading those so takes half the time.
  const isPlain = !/["(\\]|None|True|False|nan|inf/.test(text);
  const dict = tryJson(isPlain ? text.replaceAll("'", '"') : text.replace(PYTHON_PARTS, toJson).replaceAll(',]', ']'));
  return isObject(dict) ? dict : undefined;
}
