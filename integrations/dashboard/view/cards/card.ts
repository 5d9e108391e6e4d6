import { countOf, formatStep, toCsv, type CsvRows } from '../../../../src/charting/index.js';
import type { SnapshotUpdate, Source } from '../../recording/updates.js';
import type { Context } from '../context.js';
import { button, create, download, setText, withAttributes } from '../dom.js';
import { titleOf } from '../model.js';
import { Chart } from '../plot/chart.js';

/** A titled box on the board, with one chart. */
export abstract class Card {
  protected readonly heading = create('h3');
  /** The line under the heading. */
  protected readonly caption = create('div', 'caption');
  protected readonly note = create('p', 'note');
  protected readonly alert = create('p', 'alert');
  protected readonly chart: Chart;
  readonly element: HTMLElement;
  private readonly logButton = button('Log', 'Log scale for this chart', () => this.switchScale());
  /** The card's own choice holds until the setting for all cards is changed. */
  private ownScale: { isLog: boolean; against: boolean } | undefined;

  constructor(
    protected readonly context: Context,
    { sharesCursor = false, hasLogScale = true } = {},
  ) {
    this.chart = new Chart(context, sharesCursor ? context.cursor$ : undefined);
    this.logButton.hidden = !hasLogScale;
    const save = button('CSV', 'Download CSV', () =>
      download(`${this.heading.textContent}.csv`, toCsv(this.csvRows())),
    );
    const widen = button('Expand', 'Expand', () => {
      widen.setAttribute('aria-pressed', String(this.element.classList.toggle('rxm-wide')));
      this.draw(true);
    });
    widen.setAttribute('aria-pressed', 'false');
    const head = create('div', 'card-head', this.heading, this.logButton, save, widen);
    this.element = create('section', 'card', head, this.caption, this.chart.element, this.alert, this.note);
  }

  /** What the filter looks at. */
  abstract get sources(): readonly Source[];

  draw(hasCanvas: boolean): void {
    if (this.ownScale?.against !== this.isLogByDefault) this.ownScale = undefined;
    this.logButton.setAttribute('aria-pressed', String(this.isLog));
    this.show(hasCanvas);
  }

  destroy(): void {
    this.chart.destroy();
  }

  protected get isLog(): boolean {
    return this.ownScale?.isLog ?? this.isLogByDefault;
  }

  /** Statistics often reach below 0, so only metrics follow the setting. */
  protected get isLogByDefault(): boolean {
    return false;
  }

  protected setTitle(title: string, label = title): void {
    setText(this.heading, title);
    withAttributes(this.element, { 'aria-label': label });
  }

  protected abstract show(hasCanvas: boolean): void;

  protected abstract csvRows(): CsvRows;

  private switchScale(): void {
    this.ownScale = { isLog: !this.isLog, against: this.isLogByDefault };
    this.draw(true);
  }
}

/** A card of the latest snapshot of a key. */
export abstract class SnapshotCard<Picture = SnapshotUpdate['picture']> extends Card {
  private readonly summary = create('p', 'note');

  constructor(
    context: Context,
    public snapshot: SnapshotUpdate,
    private readonly subject: string,
    hasLogScale = true,
  ) {
    super(context, { hasLogScale });
    this.setTitle(titleOf(snapshot.of), `${titleOf(snapshot.of)}: ${subject}`);
    this.caption.append(this.summary);
  }

  get sources(): readonly Source[] {
    return [this.snapshot.of];
  }

  protected get picture(): Picture {
    return this.snapshot.picture as Picture;
  }

  override draw(hasCanvas: boolean): void {
    const { count, skipped, picture } = this.snapshot;
    const facts = [
      this.subject,
      picture.features > 1 && countOf(picture.features, 'feature'),
      count !== null && countOf(Number(count.toFixed(1)), 'sample'),
      skipped > 0 && `${formatStep(skipped)} non-finite skipped`,
    ];
    setText(this.summary, facts.filter(Boolean).join(' · '));
    super.draw(hasCanvas);
  }
}
