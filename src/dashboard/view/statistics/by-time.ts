// A service's statistics are kept by index, and are given their times just before they are shown.
import { formatTimeOfDay, interpolate, type Points, type Span } from '../../series/index.js';
import type { Panel, Picture } from '../../statistics/panels.js';

/** Beyond the known ones it takes the nearest. */
const along = (points: Points, x: number): number => interpolate(points, x) ?? points.y.at(x < points.x[0] ? 0 : -1)!;

/** The indexes within a span of time. */
export function indexesOf({ x, y }: Points, [from, to]: Span): Span {
  const [first, last] = [from, to].map((time) => along({ x: y, y: x }, time));
  return [Math.floor(first), Math.ceil(last)];
}

function panelByTime(panel: Panel, timeAt: (index: number) => number): Panel {
  // The recording writes these, and knows nothing of the reader's zone.
  const [note, alert] = [panel.note, panel.alert].map((text) =>
    text?.replace(/\b(at|from) index (\d+(?:,\d{3})*)/g, (_, word: string, index: string) => {
      return `${word} ${formatTimeOfDay(timeAt(Number(index.replaceAll(',', ''))))}`;
    }),
  );
  const timed = { ...panel, note, alert };
  switch (timed.type) {
    case 'course': {
      const courses = timed.courses.map((course) => ({ ...course, x: course.x.map(timeAt) }));
      return { ...timed, courses, span: [timeAt(timed.span[0]), timeAt(timed.span[1])] };
    }
    case 'heat':
      return { ...timed, steps: timed.steps.map(timeAt) };
    case 'list': {
      const rows = timed.rows.map(({ fault, ...row }) => {
        const lastStep = fault?.lastStep === undefined ? undefined : timeAt(fault.lastStep);
        return { ...row, fault: fault && { ...fault, step: timeAt(fault.step), lastStep } };
      });
      return { ...timed, rows };
    }
    default:
      return timed;
  }
}

/** With the time of each index in its place, if there are `times`. */
export function byTime(picture: Picture, times: Points | undefined): Picture {
  if (times === undefined) return picture;
  return { ...picture, panels: picture.panels.map((panel) => panelByTime(panel, (index) => along(times, index))) };
}
