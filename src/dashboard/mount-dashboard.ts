import type { Subscription } from 'rxjs';
import { aName, checkOptions, checkValue, oneOf, within, type Rules } from '../core/checks/index.js';
import { checkStreams, type DashboardStreams, someParams, type DashboardParams } from './recording/record-streams.js';
import { Recording } from './recording/recording.js';
import { anElement } from './view/an-element.js';
import { Dashboard } from './view/dashboard.js';
import { showStreams } from './view/show-streams.js';

/** The options of `mountDashboard`. */
export interface DashboardOptions {
  /** The heading. By default `'rxjs-metrics'`. */
  readonly title?: string;
  /** The colours to start with. By default `'auto'`, which follows the system. */
  readonly theme?: 'auto' | 'light' | 'dark';
  /** The parameters of each run, by the name of its stream, for the table of runs and for grouping. */
  readonly params?: DashboardParams;
}

const rules: Rules<DashboardOptions> = {
  title: aName,
  theme: /* @__PURE__ */ oneOf('auto', 'light', 'dark'),
  params: someParams,
};

/**
 * Subscribes to the streams at once, and shows them live at the end of `element`: a chart for each metric, and a card
 * for each snapshot. Each stream, phase and metric is a series of its own. An input with no `step` takes its index.
 *
 * A stream that fails, or emits what cannot be shown, is marked with its message while the others go on. Unsubscribing
 * leaves the streams and removes the dashboard. The page's URL is left alone.
 *
 * @throws `TypeError` or `RangeError` for a bad argument or option.
 *
 * @example
 * ```ts
 * // Needs a page.
 * import { interval, map } from 'rxjs';
 * import { mountDashboard } from 'rxjs-metrics/dashboard';
 *
 * const loss$ = interval(50).pipe(map((step) => 1 / (step + 1)));
 * const dashboard = mountDashboard(document.body, { loss: loss$ }, { title: 'My run' });
 * addEventListener('pagehide', () => dashboard.unsubscribe());
 * ```
 */
export function mountDashboard<Name extends string>(
  element: Element,
  streams: DashboardStreams<Name>,
  options?: DashboardOptions,
): Subscription {
  within('mountDashboard', () => {
    checkValue('element', element, anElement);
    checkStreams(streams);
    checkOptions(options, rules);
  });
  const { title, theme, params } = options ?? {};
  return showStreams(element, streams, new Recording({ title, params }), { content: Dashboard, theme });
}
