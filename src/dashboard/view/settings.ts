import type { ClockKind, Span } from '../series/index.js';

/** What metrics are drawn along. */
export type XAxis = 'step' | ClockKind;

type Shared =
  | 'filter'
  | 'runs'
  | 'smoothing'
  | 'log'
  | 'x'
  | 'mean'
  | 'group'
  | 'hide'
  | 'metric'
  | 'order'
  | 'layers'
  | 'theme'
  | 'finding';
type OfOne = 'zoom' | 'log' | 'wide' | 'closed' | 'mode' | 'feature' | 'search' | 'sort' | 'start';

/** A setting of the whole view, or one of a card, a section or a metric, such as `zoom:loss`. */
export type SettingName = Shared | `${OfOne}:${string}`;
/** `undefined` goes back to the default. */
export type SettingChanges = { readonly [Name in SettingName]?: string | number | boolean | readonly string[] };

const USUAL_SMOOTHING = 0.6;

/** All that a user has chosen, in the form that it has in a URL. A link may hold anything, so it is checked as it is read. */
export class Settings {
  private readonly values: URLSearchParams;

  constructor(query = '') {
    this.values = new URLSearchParams(query);
  }

  toString(): string {
    return this.values.toString();
  }

  with(changes: SettingChanges): Settings {
    const next = new Settings(this.toString());
    for (const [name, value] of Object.entries(changes)) {
      next.values.delete(name);
      for (const item of [value ?? []].flat()) next.values.append(name, String(item));
    }
    return next;
  }

  /** Without the settings of one sort, for every card. */
  without(sort: OfOne): Settings {
    const names = [...this.values.keys()].filter((name) => name.startsWith(`${sort}:`));
    return this.with(Object.fromEntries(names.map((name) => [name, undefined])));
  }

  text(name: SettingName): string | undefined {
    return this.values.get(name) ?? undefined;
  }

  list(name: SettingName): string[] {
    return this.values.getAll(name);
  }

  isOn(name: SettingName, otherwise = false): boolean {
    return this.values.has(name) ? this.text(name) === 'true' : otherwise;
  }

  oneOf<const Choice extends string>(name: SettingName, choices: readonly Choice[]): Choice | undefined {
    return choices.find((choice) => choice === this.text(name));
  }

  zoomOf(card: string): Span | undefined {
    const [from, to] = (this.text(`zoom:${card}`) ?? '').split('_').map(Number);
    return from < to && Number.isFinite(to - from) ? [from, to] : undefined;
  }

  get smoothing(): number {
    const decay = Number(this.text('smoothing'));
    return decay >= 0 && decay < 1 ? decay : USUAL_SMOOTHING;
  }

  get xAxis(): XAxis {
    return this.oneOf('x', ['epoch', 'time']) ?? 'step';
  }
}

/** The change that zooms a card, or with no span resets it. */
export const zoomSetting = (card: string, span: Span | undefined): SettingChanges => ({
  [`zoom:${card}`]: span?.join('_'),
});
