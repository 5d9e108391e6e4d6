import type { BehaviorSubject } from 'rxjs';
import type { Palette } from './palette.js';

/** What the user has chosen for the whole dashboard. */
export interface Settings {
  filter: string;
  smoothing: number;
  isLog: boolean;
  averagesRuns: boolean;
  readonly hiddenStreams: Set<string>;
}

/** What the parts of one view share. */
export interface Context {
  readonly settings: Settings;
  /** The step that is pointed at, in any chart. */
  readonly cursor$: BehaviorSubject<number | undefined>;
  /** Each stream's place in the list, which picks its colour. */
  readonly streamIndexes: Map<string, number>;
  /** The streams that have metrics. */
  readonly runs: Set<string>;
  palette: Palette;
}

export function streamColour({ palette, streamIndexes }: Context, stream: string): string {
  return palette.series[(streamIndexes.get(stream) ?? 0) % palette.series.length];
}
