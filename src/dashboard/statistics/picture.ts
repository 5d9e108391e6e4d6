import { ROWS_PER_PAGE, type Choice, type Course, type CoursePanel, type Panel, type Picture } from './panels.js';
import { indexOfLargest } from '../series/points.js';
import { barsPanel, heatPanel } from './density-panels.js';
import type { Focus } from './dashboard-table.js';
import { describeFaults, listPanel, profilePanel } from './feature-panels.js';
import type { Kept } from './statistic-history.js';

const MOST_COURSE_ROWS = 400;
/** Up to this many features all come with their courses, so a page can switch among them after its server has gone. */
const MOST_COURSES = 8;

/** Named features have units of their own, so one is shown unless all are asked for: the first that went bad. */
function featureOf({ latest, faults }: Kept, label: string | undefined, canPool: boolean): number | undefined {
  const { names, features, rankedBy, columns, values } = latest;
  if (label === '' && canPool) return undefined;
  const chosen = names?.indexOf(label!) ?? (/^\d+$/.test(label ?? '') ? Number(label) : -1);
  if (chosen >= 0 && chosen < features) return chosen;
  if (canPool && (names === undefined || latest.hasOneUnit)) return undefined;
  const ranks = values[columns.findIndex(({ heading }) => heading === rankedBy)];
  return faults.nonFinite[0] ?? indexOfLargest(ranks ?? []);
}

function coursePanel({ latest, byFeature, pooled, span: whole }: Kept, focus: Focus, choice: Choice): CoursePanel {
  const { span = [-Infinity, Infinity] } = choice;
  const most = focus.isWhole ? Infinity : MOST_COURSE_ROWS;
  const courseOf = (feature: number | undefined): Course =>
    feature === undefined
      ? pooled.rowsOf(0, span, most)
      : { label: focus.labelOf(feature), ...byFeature.rowsOf(feature, span, most) };
  const isFew = latest.features <= MOST_COURSES && !focus.isWhole;
  const offered = isFew ? [...(latest.pooled ? [undefined] : []), ...latest.values[0].keys()] : [];
  const courses = [...new Set([focus.feature, ...offered])].map(courseOf);
  const title = `${latest.title} over time`;
  return { type: 'course', title, span: whole, columns: latest.columns, courses, note: latest.pooled?.how };
}

/** The panels of a statistic for a user's choice. `stepName` is what its steps are called. */
export function pictureOf(kept: Kept, choice: Choice, stepName: string): Picture {
  const { latest, densities } = kept;
  const { kind, noun, features, names, columns, density } = latest;
  const hasCourse = columns.some(({ role }) => role !== undefined);
  const canPool = features > 1 && (latest.pooled !== undefined || (density !== undefined && !hasCourse));
  const focus: Focus = {
    feature: featureOf(kept, choice.feature, canPool),
    search: choice.search ?? '',
    start: choice.start ?? 0,
    isWhole: choice.whole !== undefined,
    labelOf: (feature) => names?.[feature] ?? String(feature),
  };
  const own = latest.panels?.(focus) ?? [];
  if (features === 0) return { kind, noun, features, canPool, panels: own };
  const showsCourse = hasCourse && kept.span[1] > kept.span[0];
  // One feature's latest values are those that its course ends with.
  const isListed = columns.length > 0 && (features > 1 || (hasCourse ? !showsCourse : density === undefined));
  const remarks = describeFaults(kept, focus, stepName);
  const common: (Panel | false | undefined)[] = [
    isListed && { ...listPanel(kept, focus, choice.sort), ...remarks },
    showsCourse && { ...coursePanel(kept, focus, choice), alert: isListed ? undefined : remarks.alert },
    features > ROWS_PER_PAGE && profilePanel(latest, focus),
    densities.all.length > 1 && heatPanel(densities, focus.feature),
    density && barsPanel(density.of(focus.feature)),
  ];
  const panels = latest.leadsWithOwn ? [...own, ...common] : [...common, ...own];
  const isWanted = (panel: Panel | false | undefined): panel is Panel =>
    !!panel && (choice.whole ?? panel.title) === panel.title;
  const feature = focus.feature === undefined ? undefined : focus.labelOf(focus.feature);
  return { kind, noun, features, feature, canPool, panels: panels.filter(isWanted) };
}
