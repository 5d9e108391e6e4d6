import { useMemo, useRef } from 'preact/hooks';
import type { SnapshotUpdate } from '../../recording/updates.js';
import type { Points } from '../../series/index.js';
import type { Choice, Picture } from '../../statistics/panels.js';
import type { Board } from '../board.js';
import { useAnswer } from '../use-answer.js';
import { pictureAtHand, withFeature } from './at-hand.js';
import { indexesOf } from './by-time.js';

/** A statistic that has something to show. */
export type Pictured = SnapshotUpdate & { readonly picture: Picture };

/** Names the settings of a statistic's list whose rows are not its features. */
export const otherListOf = (id: string): string => `${id}/other`;

function choiceOf({ settings }: Board, id: string, times: Points | undefined): Choice {
  const zoom = settings.zoomOf(`${id}/course`);
  function startOf(list: string): number | undefined {
    const start = Number(settings.text(`start:${list}`));
    return Number.isInteger(start) && start > 0 ? start : undefined;
  }
  return {
    feature: settings.text(`feature:${id}`),
    search: settings.text(`search:${id}`),
    sort: settings.text(`sort:${id}`),
    start: startOf(id),
    otherSearch: settings.text(`search:${otherListOf(id)}`),
    otherStart: startOf(otherListOf(id)),
    span: zoom && times ? indexesOf(times, zoom) : zoom,
  };
}

const hasWholeLists = ({ panels }: Picture): boolean =>
  panels.every((panel) => panel.type !== 'list' || panel.rows.length === panel.total);

/** What is shown of a statistic for the user's choice. */
interface Shown {
  readonly picture: Picture;
  readonly isWaiting: boolean;
  /** The picture is of an earlier choice, as the server has gone. */
  readonly isOutOfReach: boolean;
  /** One panel with nothing left out, as far as can be had. */
  wholeOf(title: string): Promise<Picture>;
}

/** `id` names the statistic's settings, and `times` are those that its zoom is in. What is on show stays when the server goes. */
export function usePicture(board: Board, id: string, statistic: Pictured, times: Points | undefined): Shown {
  const { ask, connection, model } = board;
  const choice = choiceOf(board, id, times);
  const question = JSON.stringify(choice);
  const askFor = (more?: Choice): Promise<Picture> =>
    ask!({ type: 'picture', id: statistic.id, choice: { ...choice, ...more } });
  const isAsked = ask !== undefined && question !== '{}';
  const version = `${model.statisticVersions.get(statistic.id)} ${connection}`;
  const { answer, isWaiting } = useAnswer(isAsked ? question : undefined, version, askFor);
  const last = useRef<{ question: string; picture: Picture } | undefined>(undefined);
  if (answer !== undefined || !isAsked) last.current = answer && { question, picture: answer };

  const plain = statistic.picture;
  const isAnswered = last.current?.question === question;
  const isByHand = ask === undefined || (isAsked && !isWaiting && !isAnswered && hasWholeLists(plain));
  const base = isByHand ? plain : (last.current?.picture ?? plain);
  const picture = useMemo(
    () => (isByHand ? pictureAtHand(base, choice) : isAnswered || isWaiting ? base : withFeature(base, choice.feature)),
    [base, question, isByHand, isAnswered, isWaiting],
  );
  async function wholeOf(whole: string): Promise<Picture> {
    if (isByHand) return pictureAtHand(plain, { ...choice, whole });
    return askFor({ whole }).catch(() => ({ ...picture, panels: [] }));
  }
  return { picture, isWaiting, isOutOfReach: isAsked && !isWaiting && !isAnswered && !isByHand, wholeOf };
}
