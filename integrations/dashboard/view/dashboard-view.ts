import { BehaviorSubject, fromEvent, Subscription } from 'rxjs';
import type { Update } from '../recording/updates.js';
import { Board } from './board.js';
import type { Context } from './context.js';
import { createControls } from './controls.js';
import { button, create, setText, withAttributes } from './dom.js';
import { DARK, LIGHT, type Palette } from './palette.js';
import { StreamList } from './stream-list.js';
import { Styles } from './styles.js';

const SHORTEST_PAUSE_MS = 80;
/** The pause after a drawing, in units of its time. It leaves most of the thread to a training in the same page. */
const PAUSE_PER_WORK = 4;
const LONGEST_PAUSE_MS = 500;

/** The one renderer: it shows updates, whether they are pulled from a recording or pushed to `apply`. */
export class DashboardView {
  private readonly context: Context = {
    settings: { filter: '', smoothing: 0.6, isLog: false, averagesRuns: false, hiddenStreams: new Set() },
    cursor$: new BehaviorSubject<number | undefined>(undefined),
    streamIndexes: new Map(),
    runs: new Set(),
    palette: LIGHT,
  };
  private readonly heading = create('h1');
  private readonly connection = withAttributes(create('span', 'state'), { role: 'status' });
  private readonly themeButton = button('', 'Switch between light and dark', () => this.switchTheme());
  private readonly streams = new StreamList(this.context, () => this.redraw());
  private readonly board = new Board(this.context, () => this.invalidate(0));
  private readonly styles = new Styles();
  private readonly teardown = new Subscription();
  private readonly root: HTMLElement;
  private recording: string | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private pause = SHORTEST_PAUSE_MS;

  constructor(
    parent: Element,
    private readonly pull: () => Iterable<Update>,
    private theme: 'auto' | Palette['scheme'] = 'auto',
  ) {
    const controls = createControls(this.context.settings, () => this.redraw());
    const panel = create(
      'div',
      'panel',
      controls,
      create('div', '', create('h2', '', 'Streams'), this.streams.element),
    );
    const header = create('div', 'header', this.heading, this.connection, this.themeButton);
    this.root = create('div', 'root', header, create('div', 'body', create('div', 'side', panel), this.board.element));
    parent.append(this.root);

    const prefersDark = matchMedia('(prefers-color-scheme: dark)');
    const followSystem = (): void => {
      this.setPalette(this.theme === 'dark' || (this.theme === 'auto' && prefersDark.matches) ? DARK : LIGHT);
    };
    this.teardown.add(fromEvent(prefersDark, 'change').subscribe(followSystem));
    followSystem();
  }

  apply(update: Update): void {
    if (update.type === 'stream') return this.streams.apply(update);
    if (update.type !== 'start') return this.board.apply(update);
    setText(this.heading, update.title);
    if (update.recording === this.recording) return;
    this.recording = update.recording;
    this.streams.clear();
    this.board.clear();
  }

  setConnection(state: 'Connecting…' | 'Connected' | 'Reconnecting…'): void {
    this.connection.dataset.state = state;
    setText(this.connection, state);
  }

  /** Asks for a drawing soon. It costs next to nothing, so it is called for every input. */
  invalidate(delay = this.pause): void {
    if (this.teardown.closed || (this.timer !== undefined && delay > 0)) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.render(), delay);
  }

  render(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const started = performance.now();
    this.styles.follow(this.root);
    for (const update of this.pull()) this.apply(update);
    const isDone = this.board.render();
    const pause = PAUSE_PER_WORK * (performance.now() - started);
    this.pause = Math.min(Math.max(pause, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
    if (!isDone) this.invalidate();
  }

  destroy(): void {
    this.teardown.unsubscribe();
    clearTimeout(this.timer);
    this.board.clear();
    this.styles.remove();
    this.root.remove();
  }

  private redraw(): void {
    this.board.invalidateAll();
    this.invalidate(0);
  }

  private switchTheme(): void {
    const palette = this.context.palette === DARK ? LIGHT : DARK;
    this.theme = palette.scheme;
    this.setPalette(palette);
  }

  private setPalette(palette: Palette): void {
    this.context.palette = palette;
    this.root.style.colorScheme = palette.scheme;
    for (const [name, colour] of Object.entries(palette.page)) this.root.style.setProperty(`--rxm-${name}`, colour);
    setText(this.themeButton, palette === DARK ? 'Light' : 'Dark');
    this.streams.recolour();
    this.redraw();
  }
}
