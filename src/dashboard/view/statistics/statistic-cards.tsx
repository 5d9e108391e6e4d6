import type { VNode } from 'preact';
import { countOf, formatStep, type Span } from '../../series/index.js';
import type { Choice, Panel, Picture } from '../../statistics/panels.js';
import type { SnapshotUpdate, Source } from '../../recording/updates.js';
import type { Board } from '../board.js';
import { Card, Notes, type CsvFile } from '../card.js';
import { stepNameOf } from '../metrics/metric-scene.js';
import { useAnswer } from '../use-answer.js';
import { ListView } from './list-view.js';
import { PanelChart } from './panel-chart.js';
import { panelCsv } from './panel-csv.js';

/** A statistic that has something to show. */
export type Pictured = SnapshotUpdate & { readonly picture: Picture };

const titleOf = ({ stream, name, phase }: Source): string =>
  [stream === name ? undefined : stream, name, phase].filter((part) => part !== undefined).join(' · ');

/** The panel that stands for a statistic when layers are side by side. */
export const layerPanelOf = ({ panels }: Picture): Panel | undefined =>
  (['heat', 'course', 'bars'] as const).map((type) => panels.find((panel) => panel.type === type)).find(Boolean);

const isOfOneFeature = ({ type }: Panel): boolean => ['course', 'heat', 'bars', 'curve'].includes(type);

function choiceOf({ settings }: Board, id: string): Choice {
  const start = Number(settings.text(`start:${id}`));
  return {
    feature: settings.text(`feature:${id}`),
    search: settings.text(`search:${id}`),
    sort: settings.text(`sort:${id}`),
    start: Number.isInteger(start) && start > 0 ? start : undefined,
    span: settings.zoomOf(`${id}/course`),
  };
}

/** With no recording to ask, a feature can still be shown if its course came with the picture. */
function withFeatureAtHand(picture: Picture, label: string | undefined): Picture {
  const feature = label === '' ? undefined : (label ?? picture.feature);
  const has = (panel: Panel): boolean =>
    panel.type === 'course' && panel.courses.some((course) => course.label === feature);
  if (feature === picture.feature || !picture.panels.some(has)) return picture;
  return { ...picture, feature, panels: picture.panels.filter((panel) => has(panel) || !isOfOneFeature(panel)) };
}

function Caption({
  board,
  id,
  statistic,
  picture,
  panel,
}: {
  board: Board;
  id: string;
  statistic: Pictured;
  picture: Picture;
  panel: Panel;
}): VNode {
  const { count, skipped } = statistic;
  const { feature, features, noun, canPool } = picture;
  const isOfOne = isOfOneFeature(panel) && features > 1;
  const isLatest = panel.type !== 'course' && panel.type !== 'heat';
  const facts = [
    panel.title,
    !isOfOne && features > 1 && countOf(features, noun),
    isLatest && count !== null && countOf(Number(count.toFixed(1)), 'sample'),
    isLatest && skipped > 0 && `${formatStep(skipped)} non-finite skipped`,
  ];
  return (
    <div class="rxm-caption">
      <Notes texts={facts} />
      {isOfOne && (
        <b>
          {feature === undefined
            ? `All ${countOf(features, noun)}`
            : /^\d+$/.test(feature)
              ? `${noun} ${feature}`
              : feature}
        </b>
      )}
      {isOfOne && canPool && feature !== undefined && (
        <button type="button" onClick={() => board.change({ [`feature:${id}`]: '' })}>
          All together
        </button>
      )}
    </div>
  );
}

/** The cards of one statistic. With a `layers` scale it has one, to stand beside those of other statistics. */
export function StatisticCards({
  board,
  statistic,
  layers,
}: {
  board: Board;
  statistic: Pictured;
  layers?: { span: Span | undefined };
}): VNode {
  const { ask, settings, connection, model } = board;
  const title = titleOf(statistic.of);
  const id = `${title}/${statistic.picture.kind}`;
  const stepName = stepNameOf([statistic]);
  const choice = choiceOf(board, id);
  const question = JSON.stringify(choice);
  const askFor = (more?: Choice): Promise<Picture> =>
    ask!({ type: 'picture', id: statistic.id, choice: { ...choice, ...more } });
  const isAsked = ask !== undefined && question !== '{}';
  const version = `${model.statisticVersions.get(statistic.id)} ${connection}`;
  const { answer, earlier, isWaiting } = useAnswer(isAsked ? question : undefined, version, askFor);
  const picture = answer ?? earlier ?? withFeatureAtHand(statistic.picture, choice.feature);
  const isOutOfReach = isAsked && !isWaiting && answer === undefined;

  async function toCsv(panel: Panel): Promise<CsvFile> {
    const whole = ask && (await askFor({ whole: panel.title }).catch(() => undefined));
    return whole?.panels[0] ? panelCsv(whole.panels[0], whole, stepName) : panelCsv(panel, picture, stepName);
  }
  function cardOf(panel: Panel): VNode {
    const cardId = `${id}/${panel.type === 'course' ? 'course' : panel.title}`;
    // Statistics often reach below 0, so only metrics follow the setting for all.
    const isLog = ['course', 'profile', 'bars'].includes(panel.type) ? settings.isOn(`log:${cardId}`) : undefined;
    return (
      <Card
        key={cardId}
        board={board}
        id={cardId}
        title={title}
        subject={panel.title}
        isLog={isLog}
        toCsv={() => toCsv(panel)}
      >
        {() => (
          <div aria-busy={isWaiting}>
            <Caption board={board} id={id} statistic={statistic} picture={picture} panel={panel} />
            {panel.type === 'list' ? (
              <>
                <Notes isAlert texts={[panel.alert]} />
                <ListView board={board} id={id} panel={panel} chosen={picture.feature} stepName={stepName} />
                <Notes
                  texts={[panel.note, isOutOfReach && 'Searching and sorting need the server, which is out of reach']}
                />
              </>
            ) : (
              <PanelChart
                board={board}
                id={cardId}
                name={title}
                panel={panel}
                picture={picture}
                stepName={stepName}
                isLog={isLog}
                common={layers?.span}
              />
            )}
          </div>
        )}
      </Card>
    );
  }
  return <>{picture.panels.filter((panel) => !layers || panel === layerPanelOf(picture)).map(cardOf)}</>;
}
