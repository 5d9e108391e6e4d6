import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { countOf, formatStep, TIME_OF_DAY } from '../../series/index.js';
import type { Panel, Picture } from '../../statistics/panels.js';
import type { Source } from '../../recording/updates.js';
import type { Board } from '../board.js';
import { Card, Notes, type CsvFile } from '../card.js';
import { isThinned } from '../metrics/curves.js';
import { stepNameOf } from '../metrics/metric-scene.js';
import { timeClockOf, timesOf } from '../services.js';
import { byTime } from './by-time.js';
import { Headline } from './headline.js';
import { ListView } from './list-view.js';
import { PanelChart } from './panel-chart.js';
import { panelCsv } from './panel-csv.js';
import { layerPanelOf, type SharedScale } from './side-by-side.js';
import { usePicture, type Pictured } from './use-picture.js';

const fullNameOf = ({ stream, name, phase }: Source): string =>
  [stream === name ? undefined : stream, name, phase].filter((part) => part !== undefined).join(' · ');

interface CaptionProps {
  readonly board: Board;
  readonly id: string;
  readonly statistic: Pictured;
  readonly picture: Picture;
  readonly panel: Panel;
}

function Caption({ board, id, statistic, picture, panel }: CaptionProps): VNode {
  const { count, skipped } = statistic;
  const { feature, features, noun, canPool } = picture;
  const isOfOne = panel.isOfFeature && features > 1;
  const isLatest = panel.type !== 'course' && panel.type !== 'heat';
  const facts = [
    panel.title,
    !isOfOne && features > 1 && countOf(features, noun),
    isLatest && count !== null && countOf(Number(count.toFixed(1)), 'sample'),
    isLatest && skipped > 0 && `${formatStep(skipped)} non-finite skipped`,
  ];
  const all = features === 2 ? countOf(2, noun).replace('2', 'Both') : `All ${countOf(features, noun)}`;
  const name = feature === undefined ? all : feature.replace(/^\d+$/, `${noun} $&`);
  return (
    <div class="rxm-caption">
      <Notes texts={facts} />
      {isOfOne && <b>{name}</b>}
      {isOfOne && canPool && feature !== undefined && (
        <button type="button" onClick={() => board.change({ [`feature:${id}`]: '' })}>
          All together
        </button>
      )}
    </div>
  );
}

interface StatisticCardsProps {
  readonly board: Board;
  readonly statistic: Pictured;
  /** With it there is one card, to stand beside those of other statistics. */
  readonly layers?: SharedScale;
}

/** The cards of one statistic. */
export function StatisticCards({ board, statistic, layers }: StatisticCardsProps): VNode {
  const fullName = fullNameOf(statistic.of);
  const title = statistic.picture.isStored ? statistic.of.name : fullName;
  const id = `${fullName}/${statistic.picture.kind}`;
  const clock = timeClockOf(board, statistic.of);
  const times = useMemo(() => clock && timesOf(clock), [clock?.buckets]);
  const stepName = times ? TIME_OF_DAY : stepNameOf([statistic]);
  const { picture: byIndex, isWaiting, isOutOfReach, wholeOf } = usePicture(board, id, statistic, times);
  const picture = useMemo(() => byTime(byIndex, times), [byIndex, times]);

  async function toCsv(panel: Panel): Promise<CsvFile> {
    const whole = byTime(await wholeOf(panel.title), times);
    return whole.panels[0] ? panelCsv(whole.panels[0], whole, stepName) : panelCsv(panel, picture, stepName);
  }
  function bodyOf(panel: Panel, cardId: string, isLog: boolean | undefined): VNode {
    if (panel.type !== 'list' && panel.type !== 'headline') {
      const props = { board, panel, picture, stepName, isLog };
      return <PanelChart {...props} id={cardId} name={title} scale={layers} />;
    }
    const isStuck = isOutOfReach && panel.type === 'list';
    return (
      <>
        <Notes isAlert texts={[panel.alert]} />
        {panel.type === 'list' && (
          <ListView board={board} id={id} panel={panel} picture={picture} stepName={stepName} />
        )}
        <Notes
          texts={[panel.note, isStuck && 'Another search, order or page needs the server, which is out of reach']}
        />
      </>
    );
  }
  function cardOf(panel: Panel): VNode {
    const cardId = `${id}/${panel.type === 'course' ? 'course' : panel.title}`;
    // Statistics often reach below 0, so only metrics follow the setting for all.
    const isLog = ['course', 'profile', 'bars'].includes(panel.type) ? board.settings.isOn(`log:${cardId}`) : undefined;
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
            {(!layers || panel.type === 'headline') && <Headline panel={panel} />}
            {bodyOf(panel, cardId, isLog)}
            <Notes texts={[clock && isThinned(clock.buckets) && 'Earlier times are approximate']} />
          </div>
        )}
      </Card>
    );
  }
  return <>{picture.panels.filter((panel) => !layers || panel === layerPanelOf(picture)).map(cardOf)}</>;
}
