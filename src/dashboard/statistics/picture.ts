import { ROWS_PER_PAGE, type Choice, type Course, type CoursePanel, type Panel, type Picture } from './panels.js';
import { barsPanel, heatPanel } from './density-panels.js';
import type { DashboardTable, Focus } from './dashboard-table.js';
import { describeFaults } from './fault-words.js';
import { listPanel, orderOf, profilePanel } from './feature-panels.js';
import { sharesOverTime } from './kinds/categories.js';
import type { Kept } from './statistic-history.js';

const MOST_COURSE_ROWS = 400;
/** Up to this many features all come with their courses, so a page can switch among them after its server has gone. */
const MOST_COURSES = 8;

const hasCourse = ({ columns }: DashboardTable): boolean => columns.some(({ role }) => role !== undefined);
const showsCourse = ({ latest, span }: Kept): boolean => hasCourse(latest) && span[1] > span[0];
const canPool = (table: DashboardTable): boolean =>
  table.features > 1 && (table.pooled !== undefined || (table.density !== undefined && !hasCourse(table)));

/** Named features have units of their own, so one is shown unless all are asked for: the first of their list. */
function featureOf(kept: Kept, label: string | undefined): number | undefined {
  const { latest, faults } = kept;
  const { names, features } = latest;
  if (label === '' && canPool(latest)) return undefined;
  const chosen = names?.indexOf(label!) ?? (/^\d+$/.test(label ?? '') ? Number(label) : -1);
  if (chosen >= 0 && chosen < features) return chosen;
  if (canPool(latest) && (names === undefined || latest.hasOneUnit)) return undefined;
  return latest.usualFeature ?? (latest.order ? orderOf(kept)[0] : faults.remembered[0]) ?? 0;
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
  return {
    type: 'course',
    title,
    span: whole,
    columns: latest.columns,
    courses,
    pooling: latest.pooled?.how,
    baseline: latest.baseline,
  };
}

const isPanel = (panel: Panel | false | undefined): panel is Panel => !!panel;

/** What a choice asks of the panels. `rows` is the length of a list's page. */
export function focusOf(kept: Kept, choice: Choice, rows = ROWS_PER_PAGE): Focus {
  const isWhole = choice.whole !== undefined;
  return {
    feature: featureOf(kept, choice.feature),
    search: choice.otherSearch ?? '',
    start: choice.otherStart ?? 0,
    rows: isWhole ? Infinity : rows,
    isWhole,
    labelOf: (feature) => kept.latest.names?.[feature] ?? String(feature),
  };
}

/** The panels that change with the feature in focus. */
export function featurePanelsOf(kept: Kept, focus: Focus, choice: Choice = {}): Panel[] {
  const { latest, densities } = kept;
  const { density } = latest;
  const panels = [
    showsCourse(kept) && coursePanel(kept, focus, choice),
    densities.all.length > 1 && heatPanel(densities, focus.feature),
    density && barsPanel(density.of(focus.feature), density.nanName),
    ...(latest.featurePanels?.(focus) ?? []),
  ];
  return panels.filter(isPanel).map((panel) => ({ ...panel, isOfFeature: true }));
}

/** The panels of a statistic for a user's choice. `stepName` is what its steps are called. */
export function pictureOf(kept: Kept, choice: Choice, stepName: string, rows?: number): Picture {
  const { latest } = kept;
  const { kind, noun, features, columns, density } = latest;
  const focus = focusOf(kept, choice, rows);
  const isWanted = ({ title }: Panel): boolean => (choice.whole ?? title) === title;
  const common = { kind, noun, features, canPool: canPool(latest), isStored: Number.isNaN(kept.span[0]) };
  const own = [...(latest.panels?.(focus) ?? []), ...(kept.shares.all.length > 1 ? [sharesOverTime(kept.shares)] : [])];
  if (features === 0) return { ...common, panels: own.filter(isWanted) };

  const leading = latest.leadingPanels?.(focus) ?? [];
  // One feature's latest values are those that its course ends with.
  const isShownAnyway = leading.length > 0 || (hasCourse(latest) ? showsCourse(kept) : density !== undefined);
  const isListed = columns.length > 0 && (features > 1 || !isShownAnyway);
  const listFocus = { ...focus, search: choice.search ?? '', start: choice.start ?? 0 };
  const list = isListed && listPanel(kept, listFocus, choice.sort);
  const profile = features > ROWS_PER_PAGE && profilePanel(kept, focus);
  const all = [...leading, list, profile, ...own, ...featurePanelsOf(kept, focus, choice)].filter(isPanel);

  const { note, alert } = describeFaults(kept, focus, stepName);
  const first = list || all[0];
  function withRemarks(panel: Panel): Panel {
    // A card may stand alone, as beside other layers, so each that shows what went wrong says so.
    const isAffected = panel === first || panel === profile || panel.type === 'headline' || features === 1;
    if (!isAffected) return panel;
    const alerted = { ...panel, alert: [alert, panel.alert].filter(Boolean).join(' · ') };
    if (panel !== first) return alerted;
    // Beside a chart over time they must not pass for the values under the cursor.
    const suffix = panel.type === 'list' ? '' : ', latest';
    const known = features === 1 ? latest.estimates?.().filter(({ value }) => Number.isFinite(value)) : undefined;
    const estimates = known?.map((one) => ({ ...one, label: one.label + suffix }));
    return { estimates, ...alerted, note: [panel.note, note].filter(Boolean).join(' · ') };
  }
  const { feature: index, labelOf } = focus;
  const feature = index === undefined ? undefined : labelOf(index);
  return { ...common, feature, index, panels: all.filter(isWanted).map(withRemarks) };
}
