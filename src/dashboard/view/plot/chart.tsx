import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { countOf, type Span } from '../../series/index.js';
import type { Board } from '../board.js';
import { lineKey } from '../metrics/legend.js';
import { zoomSetting } from '../settings.js';
import { placeAfter, scaledSpan, wideEnough } from './keys.js';
import { Plot, type PlotEvents } from './plot.js';
import { ReadoutView, useRefined } from './readout.js';
import { fitAxes, type Place, type Scene } from './scene.js';

/** About as many as fit under a chart that is not expanded. */
const ROWS_IN_SIGHT = 7;

/** Drops the digits that no pixel could tell, as they would only lengthen the URL. */
function rounded([from, to]: Span): Span {
  const decimals = Math.max(0, Math.min(100, 3 - Math.floor(Math.log10(to - from))));
  return [Number(from.toFixed(decimals)), Number(to.toFixed(decimals))];
}

/** A plot and its readout. `id` names its zoom. It is drawn again when `scene` is another object. */
export function Chart({ board, id, scene }: { board: Board; id: string; scene: Scene }): VNode {
  const { cursor$, palette, settings } = board;
  const zoom = settings.zoomOf(id);
  const fitted = useMemo(() => fitAxes(scene, zoom), [scene, zoom?.[0], zoom?.[1]]);
  const [pointed, setPlace] = useState<Place>();
  const [pointedRow, setFocus] = useState<string>();
  // Until something else is pointed at, a chart reads the step of the chosen finding, and puts its line in front.
  const { finding } = board;
  const findingStep = ['step', 'index'].includes(scene.xName) ? finding?.step : undefined;
  const place = useMemo(
    () => pointed ?? (findingStep === undefined ? undefined : { x: findingStep }),
    [pointed, findingStep],
  );
  const findingRow = finding?.source && lineKey(finding.run, finding.source);
  const focus = pointedRow ?? scene.lines?.find(({ key }) => key === findingRow)?.key;
  const [isTyping, setTyping] = useState(false);
  const element = useRef<HTMLDivElement>(null);
  const plot = useRef<Plot>(null);

  function onPoint(next: Place | undefined): void {
    if (scene.sharesCursor) cursor$.next(next && { axis: scene.xName, x: next.x });
    setPlace(next);
  }
  function onZoom(wanted: Span | undefined): void {
    const span = wanted && wideEnough(fitted, wanted);
    board.change(zoomSetting(id, span && rounded(span)));
  }
  // The plot outlives this drawing, so it gets one object that always has the latest handlers.
  const events: PlotEvents = Object.assign(useRef({}).current, { onPoint, onZoom });

  useLayoutEffect(() => {
    const made = (plot.current = new Plot(element.current!, events));
    const size = new ResizeObserver(() => made.resize());
    size.observe(element.current!);
    return () => {
      size.disconnect();
      made.destroy();
    };
  }, []);
  useLayoutEffect(() => {
    if (!scene.sharesCursor) return undefined;
    const subscription = cursor$.subscribe((cursor) =>
      setPlace(cursor?.axis === scene.xName ? { x: cursor.x } : undefined),
    );
    return () => subscription.unsubscribe();
  }, [scene.sharesCursor, scene.xName]);
  useLayoutEffect(() => plot.current!.show(fitted, palette, focus), [fitted, palette, focus]);
  useLayoutEffect(() => plot.current!.showCursor(place), [fitted, place]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const next = placeAfter(event, fitted, place);
    plot.current!.releasePointer();
    if (next) onPoint(next);
    else if (event.key === '+' || event.key === '=') onZoom(scaledSpan(fitted, place, 0.5));
    else if (event.key === '-') onZoom(scaledSpan(fitted, place, 2));
    else if (event.key === 'Escape') onZoom(undefined);
    else return;
    event.preventDefault();
    setTyping(true);
  }
  function onBlur(): void {
    if (isTyping) onPoint(undefined);
    setTyping(false);
  }
  function resetZoom(): void {
    // The button is about to go, and would take the focus with it.
    element.current!.focus();
    onZoom(undefined);
  }

  // A cursor that is outside a zoomed chart has nothing to read in it.
  const isInView = place !== undefined && (zoom === undefined || (place.x >= zoom[0] && place.x <= zoom[1]));
  const { readout, isWaiting } = useRefined(
    useMemo(() => scene.read(isInView ? place : undefined), [scene, place, isInView]),
  );
  const rows = 'rows' in readout && !settings.isOn(`wide:${id}`) ? readout.rows.length : 0;
  return (
    <div class="rxm-chart">
      <div
        ref={element}
        class="rxm-plot"
        role="img"
        tabIndex={0}
        aria-label={fitted.summary}
        onKeyDown={onKeyDown}
        onBlur={onBlur}
      />
      <div class="rxm-under-plot">
        <span class="rxm-note">
          {isInView ? 'At the cursor' : (scene.atRest ?? 'Point at the chart to read it')}
          {rows > ROWS_IN_SIGHT && ` · Expand shows all ${countOf(rows, 'line')}`}
        </span>
        {zoom && (
          <button type="button" onClick={resetZoom}>
            Reset zoom
          </button>
        )}
      </div>
      <div class={isInView ? undefined : 'rxm-resting'} aria-live={isTyping ? 'polite' : 'off'} aria-busy={isWaiting}>
        <ReadoutView key={zoom === undefined} readout={readout} onPoint={setFocus} />
      </div>
    </div>
  );
}
