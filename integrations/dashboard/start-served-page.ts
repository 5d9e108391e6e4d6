import { decodeUpdate } from './recording/wire.js';
import type { Update } from './recording/updates.js';
import { DashboardView } from './view/dashboard-view.js';

const RECONNECT_MS = 1000;

/** The script of the page that `serveDashboard` serves. scripts/generate/page.mjs bundles it. */
export function startServedPage(): void {
  const view = new DashboardView(document.body, () => []);
  function receive(update: Update): void {
    if (update.type === 'start') document.title = update.title;
    view.apply(update);
    view.invalidate();
  }
  function connect(): void {
    const events = new EventSource('events');
    events.onopen = () => view.setConnection('Connected');
    events.onmessage = ({ data }) => receive(decodeUpdate(data));
    // EventSource would give up for good on an error status, such as a proxy's while the server restarts.
    events.onerror = () => {
      events.close();
      view.setConnection('Reconnecting…');
      setTimeout(connect, RECONNECT_MS);
    };
  }
  view.setConnection('Connecting…');
  view.render();
  connect();
}
