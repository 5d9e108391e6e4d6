import { describe, formatError, setField } from '../../../core/checks/index.js';
import { cellValue } from '../../../formats/tables/index.js';
import { ByteQueue, decodeText, fromJson, LineReader, parseJson, tryJson } from '../../../formats/text/index.js';
import { filesBelow, type FileReading, type Folder, type FormatReader, type LogFormat } from '../log-format.js';
import { flattenParams } from '../params/param-values.js';

const CURVES = 'plots/metrics/';
const SUMMARY = 'metrics.json';
const SUMMARY_ROLE = 'summary of DVCLive';
const LARGEST_SUMMARY = 8 * 2 ** 20;

const curvesIn = (folder: Folder): string[] =>
  folder.folders.includes('plots') ? filesBelow(folder.open(CURVES)).filter((name) => name.endsWith('.tsv')) : [];

/** DVCLive's folder: a table for each metric, whose path is the metric's name, and a summary of the last values. */
export const dvcLive: LogFormat = {
  matches: (_head, role) => role.startsWith(CURVES) || role === SUMMARY_ROLE,
  open: (reading) => (reading.role === SUMMARY_ROLE ? openSummary(reading) : openCurve(reading)),
  filesOfRun(folder) {
    const curves = curvesIn(folder).map((name) => ({ name: CURVES + name, role: CURVES + name }));
    if (curves.length === 0) return undefined;
    return folder.files.includes(SUMMARY) ? [...curves, { name: SUMMARY, role: SUMMARY_ROLE }] : curves;
  },
  owns: (folder, name) => ['plots', 'artifacts', SUMMARY].includes(name) && curvesIn(folder).length > 0,
};

/** The columns are perhaps `timestamp`, in ms, then `step`, and the value. */
function openCurve({ emit, warn, builder, options, run, role }: FileReading): FormatReader {
  const name = role.slice(CURVES.length, -'.tsv'.length);
  let header: string[] | undefined;
  run.curves.add(name);

  function addLine(text: string, line: number, ended: boolean): void {
    if (text.trim() === '') return;
    if (!header) return void (header = text.split('\t'));
    const cells = text.split('\t').map((cell) => cellValue(cell.trim(), '.'));
    const [step, time, value] = [cells[header.indexOf('step')], cells[header.indexOf('timestamp')], cells.at(-1)];
    if (cells.length !== header.length || (!ended && value === undefined)) {
      return warn(`line ${line} is cut off, and is left out`);
    }
    if (step === undefined) throw formatError(`line ${line}: expected a step and a value, got ${describe(text)}`);
    // It also logs text.
    if (value === undefined) return;
    const metrics: Record<string, number> = {};
    setField(metrics, name, value);
    emit(builder.select(time === undefined ? { step, metrics } : { step, time, metrics }));
  }

  return new LineReader(addLine, options.encoding, warn);
}

/** Only the summary has what was logged with `plot=False`. It is written whole. */
function openSummary({ emit, builder, run }: FileReading): FormatReader {
  const waiting = new ByteQueue();

  function read(parse: (text: string) => unknown): void {
    const summary = waiting.length === 0 ? undefined : parse(decodeText(waiting.bytes));
    if (summary === undefined) return;
    waiting.take(waiting.length);
    const { step = 0, ...values } = flattenParams(summary);
    const metrics: Record<string, number> = {};
    for (const [name, value] of Object.entries(values)) {
      const number = fromJson(value);
      if (typeof number === 'number' && !run.curves.has(name)) setField(metrics, name, number);
    }
    if (Object.keys(metrics).length > 0) emit(builder.select({ step: Number(step), metrics }));
  }

  return {
    push(bytes) {
      waiting.append(bytes);
      if (waiting.length > LARGEST_SUMMARY) throw formatError('expected a summary of at most 8 MiB, got a longer one');
    },
    pause: () => read(tryJson),
    end: () => read(parseJson),
  };
}
