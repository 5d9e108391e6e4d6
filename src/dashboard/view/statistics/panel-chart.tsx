import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { countOf, type Span } from '../../series/index.js';
import type { ListPanel, Panel, Picture } from '../../statistics/panels.js';
import type { Board } from '../board.js';
import { Notes } from '../card.js';
import { Chart } from '../plot/chart.js';
import type { Scene } from '../plot/scene.js';
import { curveScene } from './curve-scene.js';
import { barsScene, describeBars, describeOverflow, heatScene } from './density-scenes.js';
import { chosenCourse } from './row-values.js';
import { matrixScene } from './matrix-scene.js';
import { rowsScene } from './rows-scene.js';

interface PanelChartProps {
  readonly board: Board;
  readonly id: string;
  readonly name: string;
  readonly panel: Exclude<Panel, ListPanel>;
  readonly picture: Picture;
  readonly stepName: string;
  readonly isLog: boolean | undefined;
  /** The scale that maps share when they are side by side. */
  readonly common: Span | undefined;
}

function sceneOf({ board: { palette }, name, panel, picture, stepName, common }: PanelChartProps): Scene {
  switch (panel.type) {
    case 'course': {
      const { columns, span } = panel;
      const rows = chosenCourse(panel, picture);
      return { ...rowsScene({ name: `${name} by ${stepName}`, xName: stepName, columns, rows }, palette), span };
    }
    case 'profile': {
      const { columns, labels, notable } = panel;
      return rowsScene(
        { name: `${name} by ${picture.noun}`, xName: picture.noun, columns, rows: panel, labels, notable },
        palette,
      );
    }
    case 'bars':
      return barsScene(name, panel, palette);
    case 'heat':
      return heatScene(name, stepName, panel, palette, common);
    case 'matrix':
      return matrixScene(name, panel, palette);
    case 'curve':
      return curveScene(name, panel, palette);
  }
}

function remarksOn({ panel, picture }: PanelChartProps): Record<'alerts' | 'notes', (string | false | undefined)[]> {
  const [alerts, notes] = [[panel.alert], [panel.note]];
  if (panel.type === 'bars') return { alerts: describeBars(panel), notes };
  if (panel.type === 'heat')
    return { alerts: [describeOverflow(panel.edges, Array.from(panel.counts.at(-1)!))], notes };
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
  const thinned = total > x.length && `About ${countOf(total, 'snapshot')}, thinned with spikes kept`;
  return { alerts, notes: [label === undefined && panel.note, thinned] };
}

/** Any panel but a list, with its warnings and notes. */
export function PanelChart(props: PanelChartProps): VNode {
  const { board, id, panel, picture, isLog, common } = props;
  const scene = useMemo(
    () => ({ ...sceneOf(props), isLog }),
    [panel, picture.feature, board.palette, isLog, String(common)],
  );
  const { alerts, notes } = remarksOn(props);
  return (
    <>
      <Chart board={board} id={id} scene={scene} />
      <Notes isAlert texts={alerts} />
      <Notes texts={notes} />
    </>
  );
}
