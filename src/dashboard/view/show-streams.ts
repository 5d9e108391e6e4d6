import type { Subscription } from 'rxjs';
import { answer } from '../recording/answer.js';
import { Follower } from '../recording/follow.js';
import type { Ask } from '../recording/questions.js';
import { recordStreams, type DashboardStreams } from '../recording/record-streams.js';
import type { Recording } from '../recording/recording.js';
import { DashboardView, type ViewOptions } from './dashboard-view.js';

/** Records streams in the page that shows them, until it is unsubscribed. */
export function showStreams(
  element: Element,
  streams: DashboardStreams,
  recording: Recording,
  options: ViewOptions,
): Subscription {
  const follower = new Follower(recording);
  const ask = (async (question: unknown) => answer(recording, question)) as Ask;
  const view = new DashboardView(element, { ...options, pull: () => follower.changes(), ask });
  recording.onChange = () => view.invalidate();
  const subscription = recordStreams(streams, recording);
  subscription.add(() => view.destroy());
  view.render();
  return subscription;
}
