import type { BehaviorSubject } from 'rxjs';
import type { Finding } from '../../training/finding.js';
import type { Ask } from '../recording/questions.js';
import type { MetricSource } from '../recording/updates.js';
import type { Model } from './model.js';
import type { Palette } from './palette.js';
import type { SettingChanges, Settings } from './settings.js';

/** How a served page stands with its server, in the words that it shows. */
export type Connection = 'Connecting…' | 'Connected' | 'Reconnecting…';

/** The place that is pointed at, in every chart whose x axis has this name. */
export interface SharedCursor {
  readonly axis: string;
  readonly x: number;
}

/** The finding that a user has chosen, and where it shows. */
export interface ChosenFinding extends Finding {
  readonly key: string;
  readonly run: string;
  readonly card?: string;
  /** The line of its metric. */
  readonly source?: MetricSource;
}

/** What every part of a view is drawn from. */
export interface Board {
  readonly model: Model;
  readonly settings: Settings;
  readonly palette: Palette;
  /** Each run's place in the palette. A new map when any has changed. */
  readonly colours: ReadonlyMap<string, number>;
  /** Absent in a page that has the streams itself, and in a report. */
  readonly connection: Connection | undefined;
  /** Absent in a report, which has only what it was made with. */
  readonly ask: Ask | undefined;
  readonly cursor$: BehaviorSubject<SharedCursor | undefined>;
  readonly finding: ChosenFinding | undefined;
  change(changes: SettingChanges | Settings): void;
}

/** A run's colour in the present theme. */
export const colourOf = ({ palette, colours }: Board, run: string): string => palette.series[colours.get(run) ?? 0];

/** Keeps what `derive` gives for a board, which is made anew for each drawing, as every card may ask for it. */
export function oncePerBoard<Value>(derive: (board: Board) => Value): (board: Board) => Value {
  const known = new WeakMap<Board, Value>();
  return (board) => {
    if (!known.has(board)) known.set(board, derive(board));
    return known.get(board)!;
  };
}
