import { extentOf, formatWithin, linearAxis, logAxis, type Span } from '../../series/index.js';
import type { FittedScene, Scene } from './scene.js';

const MARGIN = 0.06;

const describeSpan = ([from, to]: Span): string =>
  `from ${formatWithin(from, to - from)} to ${formatWithin(to, to - from)}`;

/** Fits the axes to a scene, or to the part of it that is zoomed to. */
export function fitAxes(scene: Scene, zoom: Span | undefined): FittedScene {
  const { lines = [], bands = [], bars = [], isLog = false } = scene;
  const span = zoom ?? scene.span;
  const x = scene.xAxis?.(span) ?? linearAxis(span, { whole: true });
  const drawn = [...[...lines, ...bars].map(({ points }) => points), ...bands.flatMap(({ low, high }) => [low, high])];
  const extent = extentOf(drawn, span, isLog ? 0 : -Infinity);
  const [low, high] = extent ?? (isLog ? [1, 10] : [0, 1]);
  const fitted = (): FittedScene['y'] => {
    if (bars.length === 0) return isLog ? logAxis([low, high], MARGIN) : linearAxis([low, high], { margin: MARGIN });
    return isLog ? logAxis([low / 2, high], MARGIN) : linearAxis([0, high * (1 + MARGIN) || 1]);
  };
  const values = extent && `, values ${describeSpan(extent)}`;
  const summary = `${scene.name} ${describeSpan(span)}${values ?? ''}${isLog ? ', log scale' : ''}`;
  return { scene, x, y: scene.yAxis ?? fitted(), summary };
}
