import type { Plot } from './plot.js';

/** What gestures do to a chart. Positions and distances go from 0 to 1 across the plot. */
export interface Target {
  readonly plot: Plot | undefined;
  /** Whether the cursor also moves up and down. Otherwise those keys scroll the page. */
  readonly hasRows: boolean;
  /** Where the cursor is, if it is anywhere. */
  cursorUnit(): number | undefined;
  point(x: number | undefined, y?: number): void;
  /** Moves the cursor on by a distance, and by at least one point; or by rows. */
  move(distance: number, rows: number): void;
  zoom(from: number, to: number): void;
  resetZoom(): void;
}

const SHORTEST_DRAG = 0.02;
const KEY_DISTANCE = 0.01;

export const KEY_HELP = 'Arrow keys move the cursor, + and - zoom, and Escape resets.';

function onKey({ key, shiftKey }: KeyboardEvent, target: Target): boolean {
  const distance = KEY_DISTANCE * (shiftKey ? 10 : 1);
  const centre = target.cursorUnit() ?? 0.5;
  const scale = (factor: number): void => target.zoom(centre - centre * factor, centre + (1 - centre) * factor);
  if (key === 'ArrowLeft') target.move(-distance, 0);
  else if (key === 'ArrowRight') target.move(distance, 0);
  else if ((key === 'ArrowUp' || key === 'ArrowDown') && target.hasRows) target.move(0, key === 'ArrowUp' ? 1 : -1);
  else if (key === 'Home') target.point(0);
  else if (key === 'End') target.point(1);
  else if (key === '+' || key === '=') scale(0.5);
  else if (key === '-') scale(2);
  else if (key === 'Escape') target.resetZoom();
  else return false;
  return true;
}

/** Pointing moves the cursor, dragging zooms and a double click resets, by mouse, finger or keys. */
export function listenForGestures(element: HTMLElement, target: Target): void {
  let dragStart: number | undefined;
  function endDrag(): void {
    dragStart = undefined;
    target.plot?.showSelection(0, 0);
  }
  element.addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || !target.plot) return;
    const { x, y } = target.plot.locate(event);
    dragStart = x;
    element.setPointerCapture(event.pointerId);
    target.point(x, y);
  });
  element.addEventListener('pointermove', (event) => {
    if (!target.plot) return;
    const { x, y } = target.plot.locate(event);
    if (dragStart !== undefined) target.plot.showSelection(dragStart, x);
    target.point(x, y);
  });
  element.addEventListener('pointerup', (event) => {
    const ends = [dragStart ?? NaN, target.plot?.locate(event).x ?? NaN];
    endDrag();
    if (Math.abs(ends[0] - ends[1]) >= SHORTEST_DRAG) target.zoom(Math.min(...ends), Math.max(...ends));
  });
  element.addEventListener('pointercancel', endDrag);
  // A finger leaves as it lifts, which is just when its owner wants to read the values.
  element.addEventListener('pointerleave', ({ pointerType }) => pointerType === 'touch' || target.point(undefined));
  element.addEventListener('blur', () => target.point(undefined));
  element.addEventListener('dblclick', () => target.resetZoom());
  element.addEventListener('keydown', (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && onKey(event, target)) event.preventDefault();
  });
}
