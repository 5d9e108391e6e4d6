import type { Subscription } from 'rxjs';
import { aName, checkOptions, checkValue, oneOf, within, type Rule, type Rules } from '../core/checks/index.js';
import { answer } from './recording/answer.js';
import { Follower } from './recording/follow.js';
import type { Ask } from './recording/questions.js';
import {
  checkStreams,
  recordStreams,
  type DashboardStreams,
  someParams,
  type DashboardParams,
} from './recording/record-streams.js';
import { Recording } from './recording/recording.js';
import { DashboardView } from './view/dashboard-view.js';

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

const anElement: Rule = {
  expected: 'an element of a page',
  hasType: (value) =>
    typeof (value as Element | undefined)?.append === 'function' && !!(value as Element).ownerDocument,
  hint(value) {
    if (typeof document === 'undefined') return "outside a page, use serveDashboard of 'rxjs-metrics/node'";
    if (typeof value === 'string') return 'for a selector, use document.querySelector()';
    return value === null ? 'check the selector, and that the element exists by now' : undefined;
  },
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
  const recording = new Recording({ title, params });
  const follower = new Follower(recording);
  const ask = (async (question: unknown) => answer(recording, question)) as Ask;
  const view = new DashboardView(element, { pull: () => follower.changes(), ask, theme });
  recording.onChange = () => view.invalidate();
  const subscription = recordStreams(streams, recording);
  subscription.add(() => view.destroy());
  view.render();
  return subscription;
}
