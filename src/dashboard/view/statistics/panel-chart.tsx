import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { countOf, linearAxis, type Span } from '../../series/index.js';
import type { HeadlinePanel, ListPanel, Panel, Picture } from '../../statistics/panels.js';
import type { Board } from '../board.js';
import { Notes } from '../card.js';
import { Chart } from '../plot/chart.js';
import type { Scene } from '../plot/scene.js';
import { curveScene } from './curve-scene.js';
import { barsScene, describeBars } from './bars-scene.js';
import { describeHeat, heatScene } from './heat-scene.js';
import { fitToScale, type SharedScale } from './side-by-side.js';
import { chosenCourse } from './row-values.js';
import { matrixScene } from './matrix-scene.js';
import { rowsScene } from './rows-scene.js';

interface PanelChartProps {
  readonly board: Board;
  readonly id: string;
  readonly name: string;
  readonly panel: Exclude<Panel, ListPanel | HeadlinePanel>;
  readonly picture: Picture;
  readonly stepName: string;
  readonly isLog: boolean | undefined;
  /** The scale that it shares when side by side. */
  readonly scale?: SharedScale;
}

function sceneOf(
  { board: { palette }, name, panel, picture, stepName, isLog }: PanelChartProps,
  common: Span | undefined,
): Scene {
  switch (panel.type) {
    case 'course': {
      const { columns, span, baseline } = panel;
      const rows = chosenCourse(panel, picture);
      const scene = rowsScene({ name: `${name} by ${stepName}`, xName: stepName, columns, rows, baseline }, palette);
      return { ...scene, span, yAxis: common && !isLog ? linearAxis(common, { margin: 0.06 }) : undefined };
    }
    case 'profile': {
      const { columns, labels, notable } = panel;
      return rowsScene(
        { name: `${name} by ${picture.noun}`, xName: picture.noun, columns, rows: panel, labels, notable },
        palette,
      );
    }
    case 'bars': {
      const scene = barsScene(name, panel, palette, common);
      return isLog ? { ...scene, yAxis: undefined } : scene;
    }
    case 'heat':
      return heatScene(name, stepName, panel, palette, common);
    case 'matrix':
      return matrixScene(name, panel, palette, picture.index);
    case 'curve':
      return curveScene(name, panel, palette);
  }
}

const describeSpacing = (shown: number, total: number): string | false =>
  total > shown && `${shown} of ${countOf(total, 'snapshot')}, evenly spaced`;

function remarksOn({
  panel,
  picture,
  stepName,
}: PanelChartProps): Record<'alerts' | 'notes', (string | false | undefined)[]> {
  const [alerts, notes] = [[panel.alert], [panel.note]];
  if (panel.type === 'bars') return { alerts: [...describeBars(panel), ...alerts], notes };
  if (panel.type === 'heat')
    return {
      alerts: [...describeHeat(panel, stepName), ...alerts],
      notes: [describeSpacing(panel.steps.length, panel.total), ...notes],
    };
  if (panel.type === 'matrix') {
    const key =
      panel.scale === 'correlation' ? 'Blue is positive, orange negative' : 'Rows are targets, shaded by share';
    return {
      alerts,
      notes: [key, panel.cells.some(Number.isNaN) && 'Grey is NaN: a constant or non-finite feature', ...notes],
    };
  }
  if (panel.type !== 'course') return { alerts, notes };
  const { label, x, total } = chosenCourse(panel, picture);
  if (panel.isSpaced) return { alerts, notes: [describeSpacing(x.length, total), ...notes] };
  const thinned = total > x.length && `About ${countOf(total, 'snapshot')}, thinned with spikes kept`;
  return { alerts, notes: [label === undefined && panel.pooling, thinned, ...notes] };
}

/** A panel that is drawn, with its warnings and notes. */
export function PanelChart(props: PanelChartProps): VNode {
  const { board, id, panel, picture, isLog, scale } = props;
  const { span: common, alert } = scale ? fitToScale(panel, picture, scale) : {};
  const scene = useMemo(
    () => ({ ...sceneOf(props, common), isLog }),
    [panel, picture.feature, board.palette, isLog, String(common)],
  );
  const { alerts, notes } = remarksOn(props);
  return (
    <>
      <Chart board={board} id={id} scene={scene} />
      <Notes isAlert texts={[alert, ...alerts]} />
      <Notes texts={notes} />
    </>
  );
}
