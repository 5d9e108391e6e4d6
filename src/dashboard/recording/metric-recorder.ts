import { MetricSummarizer } from '../../runs/run-summary.js';
import type { PointSeries } from '../series/index.js';
import type { ClockRecorder } from './clock-recorder.js';

/** The points of one metric, and their summary. After a cut that is made anew from those that are left. */
export class MetricRecorder {
  private current: MetricSummarizer | undefined;

  constructor(
    private readonly name: string,
    private readonly points: PointSeries,
    private readonly clock: ClockRecorder,
  ) {
    this.current = new MetricSummarizer(name);
  }

  get summarizer(): MetricSummarizer {
    if (this.current) return this.current;
    const summarizer = new MetricSummarizer(this.name);
    this.points.forEach((step, value) => summarizer.add(step, value));
    return (this.current = summarizer);
  }

  add(step: number, value: number, epoch: number | undefined, time: number | undefined): void {
    this.points.add(step, value);
    this.current?.add(step, value);
    this.clock.tick(step, epoch, time);
  }

  cutFrom(step: number): void {
    if (this.points.lastStep >= step) this.current = undefined;
    this.points.cutFrom(step);
  }
}
