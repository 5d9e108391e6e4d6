import { MOST_CHOICES, SPREAD_FIGURES, spreadsOf, Timeline, type Spread } from '../../../src/charting/index.js';
import { describe } from '../../../src/checks/index.js';
import type { Snapshot } from '../../../src/statistics/index.js';
import { readInput, type Reading } from './read-input.js';
import { MOST_SERIES, type RecordedSeries, type RecordedSnapshot, type Recording } from './recording.js';
import type { StreamUpdate, Trend } from './updates.js';

const LONGEST_MESSAGE = 2000;
const TREND_FIGURES = [...SPREAD_FIGURES, 'partial'] as const;

interface Phase {
  readonly metrics: Map<string, RecordedSeries>;
  readonly snapshots: Map<string, { recorded: RecordedSnapshot; rows: RecordedSeries[][] }>;
}

/** Writes the inputs and the state of one stream into a recording. */
export class StreamRecorder {
  private readonly timeline = new Timeline();
  private readonly phases = new Map<string | undefined, Phase>();
  private leftOut = '';

  constructor(
    private readonly recording: Recording,
    private readonly stream: string,
  ) {}

  setState(state: StreamUpdate['state'], message = this.leftOut): void {
    const update = { type: 'stream', name: this.stream, state, message: message.slice(0, LONGEST_MESSAGE) } as const;
    this.recording.streams.set(this.stream, update);
  }

  add(input: unknown, index: number): void {
    const reading = readInput(input, index, this.stream);
    let phase = this.phases.get(reading.phase);
    if (phase === undefined) {
      phase = { metrics: new Map(), snapshots: new Map() };
      if (reading.fields.length > 0 && this.recording.hasRoomFor(1)) this.phases.set(reading.phase, phase);
    }
    for (const [name, value] of reading.fields) {
      if (typeof value === 'number') this.addNumber(phase, name, value, reading);
      else this.addSnapshot(phase, name, value, reading);
    }
  }

  private addNumber({ metrics }: Phase, name: string, value: number, { step, epoch, phase }: Reading): void {
    let series = metrics.get(name);
    if (series === undefined) {
      if (!this.admit(name, 1)) return;
      metrics.set(name, (series = this.recording.addSeries({ stream: this.stream, name, phase })));
    }
    this.timeline.add(series, step, epoch, value);
  }

  private addSnapshot({ snapshots }: Phase, name: string, snapshot: Snapshot, reading: Reading): void {
    const spreads = spreadsOf(snapshot);
    const key = `${snapshot.kind} ${name}`;
    let found = snapshots.get(key);
    if (found === undefined) {
      if (!this.admit(name, 1)) return;
      const recorded = this.recording.addSnapshot({ stream: this.stream, name, phase: reading.phase }, snapshot);
      snapshots.set(key, (found = { recorded, rows: [] }));
    }
    const { recorded, rows } = found;
    recorded.latest = snapshot;
    recorded.update = undefined;
    if (spreads === undefined || snapshot.count === 0) return;

    const addRow = (row: number, spread: Spread, isPartial = false): void => {
      if (rows[row] === undefined && !this.admit(name, TREND_FIGURES.length)) return;
      const trend = (figure: Trend['figure']): Trend => ({ snapshot: recorded.id, row, figure });
      rows[row] ??= TREND_FIGURES.map((figure) => this.recording.addSeries(trend(figure)));
      TREND_FIGURES.forEach((figure, place) => {
        const value = figure !== 'partial' ? spread[figure] : isPartial ? NaN : 0;
        this.timeline.add(rows[row][place], reading.step, reading.epoch, value);
      });
    };
    if (spreads.length === 1) return addRow(0, spreads.at(0));
    const overall = spreads.overall();
    addRow(0, overall, overall.isPartial);
    if (spreads.length > MOST_CHOICES) return;
    for (let feature = 0; feature < spreads.length; feature++) {
      if (spreads.flag(feature) !== 'empty') addRow(feature + 1, spreads.at(feature));
    }
  }

  private admit(name: string, series: number): boolean {
    if (this.recording.hasRoomFor(series)) return true;
    if (this.leftOut === '') {
      this.leftOut = `A dashboard holds ${MOST_SERIES} series, so ${describe(name)} and later ones are left out.`;
      this.setState('live');
    }
    return false;
  }
}
