import { h, render, type FunctionComponent } from 'preact';
import { BehaviorSubject, fromEvent, type Subscription } from 'rxjs';
import type { Ask } from '../recording/questions.js';
import type { Update } from '../recording/updates.js';
import type { Board, Connection, SharedCursor } from './board.js';
import { chosenFinding } from './findings/chosen-finding.js';
import { Model } from './model.js';
import { DARK, LIGHT, type Palette } from './palette.js';
import { assignColours } from './runs/run-colours.js';
import { msUntilQuiet } from './runs/run-list.js';
import { Settings } from './settings.js';
import { Styles } from './styles.js';

const SHORTEST_PAUSE_MS = 80;
/** The pause after a drawing, in units of its time. It leaves most of the thread to a training in the same page. */
const PAUSE_PER_WORK = 4;
const LONGEST_PAUSE_MS = 1000;

/** The page around a chart that takes its looks from there. */
interface Host {
  readonly palette: Palette;
  remove(): void;
}

/** What differs between a host's page, a served page and a report. */
export interface ViewOptions {
  readonly content: FunctionComponent<{ board: Board }>;
  /** For content that has no looks of its own. */
  readonly followHost?: (onChange: () => void) => Host;
  /** Gives the updates since its last call, where they are not pushed to `apply`. */
  readonly pull?: () => Iterable<Update>;
  readonly ask?: Ask;
  readonly theme?: 'auto' | 'light' | 'dark';
  readonly settings?: Settings;
  readonly onSettings?: (settings: Settings) => void;
  /** The colours that runs had before. */
  readonly colours?: ReadonlyMap<string, number>;
  readonly onColours?: (colours: ReadonlyMap<string, number>) => void;
}

/** The one renderer, in a host's page, a served page and a report. */
export class DashboardView {
  readonly model = new Model();
  private readonly root = document.createElement('div');
  private readonly styles = new Styles();
  private readonly cursor$ = new BehaviorSubject<SharedCursor | undefined>(undefined);
  private readonly prefersDark = matchMedia('(prefers-color-scheme: dark)');
  private readonly teardown: Subscription;
  private readonly host: Host | undefined;
  private readonly knownColours: Map<string, number>;
  private colours: ReadonlyMap<string, number> = new Map();
  private settings: Settings;
  private connection: Connection | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private idleTimer: ReturnType<typeof setTimeout> | undefined;
  private pause = SHORTEST_PAUSE_MS;

  constructor(
    parent: Element,
    private readonly options: ViewOptions,
  ) {
    this.settings = options.settings ?? new Settings();
    this.knownColours = new Map(options.colours);
    this.host = options.followHost?.(() => this.render());
    this.root.className = this.host ? 'rxm-root rxm-alone' : 'rxm-root';
    parent.append(this.root);
    this.teardown = fromEvent(this.prefersDark, 'change').subscribe(() => this.render());
  }

  apply(update: Update): void {
    this.model.apply(update);
    this.invalidate();
  }

  setConnection(connection: Connection): void {
    this.connection = connection;
    this.invalidate();
  }

  setSettings(settings: Settings): void {
    this.settings = settings;
    this.render();
  }

  /** Asks for a drawing soon. It costs next to nothing, so it is called for every input. */
  invalidate(): void {
    if (!this.teardown.closed) this.timer ??= setTimeout(() => this.render(), this.pause);
  }

  render(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const started = performance.now();
    this.styles.follow(this.root);
    for (const update of this.options.pull?.() ?? []) this.model.apply(update);
    const board = this.board();
    this.root.style.colorScheme = board.palette.scheme;
    for (const [name, colour] of Object.entries(board.palette.page))
      this.root.style.setProperty(`--rxm-${name}`, colour);
    render(h(this.options.content, { board }), this.root);
    // A run turns idle with no update to say so.
    clearTimeout(this.idleTimer);
    const wait = this.host ? undefined : msUntilQuiet(board);
    if (wait !== undefined) this.idleTimer = setTimeout(() => this.render(), wait);
    const pause = PAUSE_PER_WORK * (performance.now() - started);
    this.pause = Math.min(Math.max(pause, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
  }

  destroy(): void {
    this.teardown.unsubscribe();
    clearTimeout(this.timer);
    clearTimeout(this.idleTimer);
    render(null, this.root);
    this.host?.remove();
    this.styles.remove();
    this.root.remove();
  }

  private board(): Board {
    const { model, settings, connection, cursor$, options } = this;
    const theme = settings.oneOf('theme', ['light', 'dark']) ?? options.theme ?? 'auto';
    const isDark = theme === 'dark' || (theme === 'auto' && this.prefersDark.matches);
    const palette = this.host?.palette ?? (isDark ? DARK : LIGHT);
    const change: Board['change'] = (changes) => {
      this.setSettings(changes instanceof Settings ? changes : this.settings.with(changes));
      options.onSettings?.(this.settings);
    };
    const finding = chosenFinding(model, settings);
    return {
      model,
      settings,
      palette,
      colours: this.colourRuns(),
      connection,
      ask: options.ask,
      cursor$,
      finding,
      change,
    };
  }

  /** The runs are the streams that have metrics. */
  private colourRuns(): ReadonlyMap<string, number> {
    const runs = [...this.model.summaries.values()]
      .filter(({ metrics }) => Object.keys(metrics).length > 0)
      .map(({ run }) => run);
    if (runs.length === this.colours.size && runs.every((run) => this.colours.has(run))) return this.colours;
    this.colours = assignColours(runs, this.knownColours);
    for (const [run, place] of this.colours) {
      // The latest come last.
      this.knownColours.delete(run);
      this.knownColours.set(run, place);
    }
    this.options.onColours?.(this.knownColours);
    return this.colours;
  }
}
