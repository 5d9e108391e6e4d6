import { checkValue, isObject, setField, type Rule } from '../../core/checks/index.js';
import { readInput } from '../../dashboard/recording/read-input.js';
import { isDrift } from '../../drift/columns.js';
import type { LogEntry } from '../../runs/log-entry.js';
import { entryMaker } from '../../runs/logs/entry-maker.js';
import { isSnapshot, type AnySnapshot } from '../../statistics/index.js';

const PLACEHOLDER = '(row)';

/** An input as its numbers, which are always kept, and what takes more room. */
export interface SplitInput {
  readonly entry: LogEntry;
  readonly snapshots: ReadonlyMap<string, AnySnapshot>;
  readonly layers: Readonly<Record<string, Readonly<Record<string, AnySnapshot | undefined>>>> | undefined;
}

const isLayer = (layer: unknown): boolean =>
  isObject(layer) && Object.values(layer).every((stats) => stats === undefined || isSnapshot(stats));

const someLayers: Rule = {
  expected: 'a record of snapshots for each layer, as summarizeLayers gives',
  hasType: (layers) => isObject(layers) && Object.values(layers).every(isLayer),
};

/** Gives a function that reads the inputs of one stream as `writeLog` does, and their snapshots as a dashboard does. */
export function inputSplitter(): (input: unknown) => SplitInput | undefined {
  const toEntry = entryMaker();
  return (input) => {
    if (input === null || input === undefined) return undefined;
    const snapshots = new Map<string, AnySnapshot>();

    /** A snapshot or a verdict brings the numbers that a dashboard charts, under the same names, such as `val/f1`. */
    function numbersOf(fields: Record<string, unknown>, isBare = false): Record<string, unknown> {
      const numbers: Record<string, unknown> = {};
      for (const [name, field] of Object.entries(fields)) {
        if (!isSnapshot(field) && !isDrift(field)) setField(numbers, name, field);
        else Object.assign(numbers, readInput(isBare ? field : { [name]: field }, 0, name).metrics);
        if (isSnapshot(field) && field.kind !== 'custom') snapshots.set(name, field);
      }
      return numbers;
    }

    function entryOfRow({ phase, layers, ...fields }: Record<string, unknown>, isBare?: boolean): LogEntry | undefined {
      const isPhase = typeof phase === 'string';
      const isLayers = isObject(layers) && !isSnapshot(layers);
      const row = { ...fields, ...(!isPhase && { phase }), ...(!isLayers && { layers }) };
      // A row with no number has no step, so it is given one number, under a name that no metric has.
      const entry = toEntry({ ...numbersOf(row, isBare), [PLACEHOLDER]: 0 })!;
      delete entry.metrics[PLACEHOLDER];
      return { ...entry, ...(isPhase && { phase }), ...(isLayers && { layers: layers as LogEntry['layers'] }) };
    }

    let entry: LogEntry | undefined;
    if (isSnapshot(input) || isDrift(input)) entry = entryOfRow({ value: input }, true);
    else if (!isObject(input)) entry = toEntry(input);
    else if (!isObject(input.metrics) || isSnapshot(input.metrics)) entry = entryOfRow(input);
    else {
      const beside = Object.entries({ ...input, ...(input.snapshots as object) }).filter(([, one]) => isSnapshot(one));
      entry = toEntry({ ...input, metrics: numbersOf({ ...Object.fromEntries(beside), ...input.metrics }) });
    }
    const { layers } = entry as Partial<SplitInput>;
    if (layers !== undefined) checkValue('layers', layers, someLayers);
    return { entry: entry!, snapshots, layers };
  };
}
