// A report has no server to ask, so its pictures bring whole lists and the cards of other features, as far as they fit.
import { orderOf } from './feature-panels.js';
import { ROWS_PER_PAGE, type FeaturePanels, type Picture } from './panels.js';
import { featurePanelsOf, focusOf, pictureOf } from './picture.js';
import type { Kept } from './statistic-history.js';

/** About what a row of a list takes, in bytes. */
const ROW_SIZE = 150;
const MOST_ROWS = 5000;

/** `budget` is how many bytes it may take beyond an ordinary picture, as `sizeOf` measures them. */
export function reportPicture(kept: Kept, stepName: string, budget: number, sizeOf: (part: object) => number): Picture {
  const rows = Math.max(ROWS_PER_PAGE, Math.min(MOST_ROWS, Math.floor(budget / 2 / ROW_SIZE)));
  const picture = pictureOf(kept, {}, stepName, rows);
  const focus = focusOf(kept, {}, rows);
  const others: FeaturePanels[] = [];
  let left = budget - sizeOf(picture.panels.filter(({ type }) => type === 'list'));
  // The others take about as much as the first.
  let size = sizeOf(picture.panels.filter(({ isOfFeature }) => isOfFeature));
  for (const index of [...(picture.canPool ? [undefined] : []), ...orderOf(kept).slice(0, rows)]) {
    if (index === picture.index) continue;
    if (size > left) break;
    const panels = featurePanelsOf(kept, { ...focus, feature: index }).map((panel) =>
      panel.type === 'course' ? { ...panel, courses: panel.courses.slice(0, 1) } : panel,
    );
    others.push({ feature: index === undefined ? undefined : focus.labelOf(index), index, panels });
    left -= size = sizeOf(others.at(-1)!);
  }
  return { ...picture, others };
}
