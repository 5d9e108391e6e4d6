import { h } from 'preact';
import { isObservable, type Observable, type Subscription } from 'rxjs';
import {
  aBoolean,
  aName,
  checkOptions,
  checkValue,
  isObject,
  numberRule,
  within,
  type Rule,
  type Rules,
} from '../core/checks/index.js';
import type { DashboardValue } from './recording/record-streams.js';
import { Recording } from './recording/recording.js';
import { anElement } from './view/an-element.js';
import { HostColours } from './view/chart/host-colours.js';
import { LoneChart } from './view/chart/lone-chart.js';
import { Settings } from './view/settings.js';
import { showStreams } from './view/show-streams.js';

/** The options of `mountChart`. */
export interface ChartOptions {
  /**
   * Which of the stream's cards to draw. By default its first chart.
   *
   * - The name of a metric, such as `'loss'`, or `'layers'` for the model.
   * - Of a snapshot: `'over-time'`, `'histogram'`, `'heat-map'`, `'features'`, `'table'`, `'overall'`, `'confusion'`,
   *   `'roc'`, `'precision-recall'`, `'calibration'` or `'correlation'`. In a record, `'KEY/histogram'` picks the key too.
   *
   * Until the stream has such a card, the chart lists those that it has.
   */
  readonly view?: string;
  /** What a bare number or snapshot is called. By default `'value'`. */
  readonly name?: string;
  /** The decay with which a metric is smoothed, as in `smoothedMean`. By default 0, for none. */
  readonly smoothing?: number;
  /** Whether a metric is drawn on a log scale. */
  readonly logScale?: boolean;
}

const rules: Rules<ChartOptions> = {
  view: aName,
  name: aName,
  smoothing: /* @__PURE__ */ numberRule('at least 0 and below 1', (decay) => decay >= 0 && decay < 1),
  logScale: aBoolean,
};

const aStream: Rule = {
  expected: 'an observable',
  hasType: isObservable,
  hint: (value) =>
    isObject(value) && Object.values(value).some(isObservable)
      ? 'join several with combineLatest(), or use mountDashboard'
      : 'wrap it in of() or from()',
};

/**
 * Subscribes to a stream at once, and draws one live chart of it at the end of `element`, with no heading or toolbar.
 * It takes what a stream of `mountDashboard` may emit. Unsubscribing leaves the stream and removes the chart. An error
 * of the stream is shown under the chart, and is not thrown.
 *
 * The chart follows the element's width, and its height if it has one. It takes the page's font and text colour, and
 * follows these custom properties as they change: `--rxjs-metrics-series-1` to `-8`, `--rxjs-metrics-text`, `-muted`,
 * `-grid`, `-background` and `-alert`.
 *
 * @throws `TypeError` or `RangeError` for a bad argument or option.
 *
 * @example
 * ```ts
 * // Needs a page.
 * import { interval, map } from 'rxjs';
 * import { mountChart } from 'rxjs-metrics/dashboard';
 *
 * const log$ = interval(50).pipe(map((step) => ({ step, loss: 1 / (step + 1) })));
 * const chart = mountChart(document.body, log$, { logScale: true });
 * addEventListener('pagehide', () => chart.unsubscribe());
 * ```
 */
export function mountChart(element: Element, stream: Observable<DashboardValue>, options?: ChartOptions): Subscription {
  within('mountChart', () => {
    checkValue('element', element, anElement);
    checkValue('stream', stream, aStream);
    checkOptions(options, rules);
  });
  const { view, name = 'value', smoothing = 0, logScale } = options ?? {};
  return showStreams(element, { [name]: stream }, new Recording(), {
    content: ({ board }) => h(LoneChart, { board, view }),
    settings: new Settings().with({ smoothing, log: logScale }),
    followHost: (onChange) => new HostColours(element, onChange),
  });
}
