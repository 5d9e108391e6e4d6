// What a page can do for a choice by itself: in a report, and once its server has gone.
import { formatStep } from '../../series/index.js';
import { columnOfOrder, comparerFor, pageOf, rowFilter } from '../../statistics/lists.js';
import { ROWS_PER_PAGE, type Choice, type ListPanel, type Panel, type Picture } from '../../statistics/panels.js';

const hasCourseOf = (panel: Panel, feature: string | undefined): boolean =>
  panel.type === 'course' && panel.courses.some(({ label }) => label === feature);

/** Whether the picture brought anything of this feature, or with `undefined` of all together. */
export const holdsFeature = (picture: Picture, feature: string | undefined): boolean =>
  [picture, ...(picture.others ?? [])].some((held) => held.feature === feature) ||
  picture.panels.some((panel) => hasCourseOf(panel, feature));

/** The picture of another feature, as far as that came with it. */
export function withFeature(picture: Picture, label: string | undefined): Picture {
  const feature = label === '' ? undefined : (label ?? picture.feature);
  if (feature === picture.feature || !holdsFeature(picture, feature)) return picture;
  const { index, panels = picture.panels.filter((panel) => hasCourseOf(panel, feature)) } =
    picture.others?.find((other) => other.feature === feature) ?? {};
  return {
    ...picture,
    feature,
    index,
    panels: [...picture.panels.filter(({ isOfFeature }) => !isOfFeature), ...panels],
  };
}

function arranged(panel: ListPanel, choice: Choice): ListPanel {
  const { columns, isOfFeatures, total } = panel;
  const [search = '', from = 0] = isOfFeatures
    ? [choice.search, choice.start]
    : [choice.otherSearch, choice.otherStart];
  const matches = rowFilter(search);
  const found = panel.rows.filter(({ label, fault }) => matches(label, fault));
  const column = isOfFeatures ? columnOfOrder(columns, choice.sort) : -1;
  if (column >= 0) {
    const compare = comparerFor(choice.sort!);
    found.sort((one, other) => compare(one.values[column], other.values[column]));
  }
  const isWhole = choice.whole !== undefined;
  const { items: rows, start } = pageOf(found, { start: from, rows: isWhole ? Infinity : ROWS_PER_PAGE });
  const lacking = total - panel.rows.length;
  const note = lacking > 0 && `Only the first ${formatStep(panel.rows.length)} of ${formatStep(total)} are at hand`;
  // A file must still say that it lacks some.
  return {
    ...panel,
    rows,
    start,
    total: found.length + (isWhole ? lacking : 0),
    note: [panel.note, note].filter(Boolean).join(' · '),
  };
}

/** Answers a choice from a picture that was made for none. */
export function pictureAtHand(plain: Picture, choice: Choice): Picture {
  const picture = withFeature(plain, choice.feature);
  const wanted = picture.panels.filter(({ title }) => (choice.whole ?? title) === title);
  return { ...picture, panels: wanted.map((panel) => (panel.type === 'list' ? arranged(panel, choice) : panel)) };
}
