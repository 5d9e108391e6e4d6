import { debounceTime, fromEvent, takeUntil, timer } from 'rxjs';
import type { Ask } from '../recording/questions.js';
import type { Update } from '../recording/updates.js';
import { fromWire, toWire } from '../recording/wire.js';
import { Dashboard } from '../view/dashboard.js';
import { DashboardView } from '../view/dashboard-view.js';
import { addressWriter, loadColours, saveColours, settingsInAddress } from './remember.js';

const RECONNECT_MS = 1000;
const OPENING_MS = 3000;
const LULL_MS = 40;

function openView(ask?: Ask): DashboardView {
  const view = new DashboardView(document.body, {
    content: Dashboard,
    ask,
    settings: settingsInAddress(),
    onSettings: addressWriter(),
    colours: loadColours(),
    onColours: saveColours,
  });
  addEventListener('hashchange', () => view.setSettings(settingsInAddress()));
  return view;
}

function receive(view: DashboardView, update: Update): void {
  if (update.type === 'start') document.title = update.title;
  view.apply(update);
}

/** The run so far comes in a burst. Whoever has just opened the page should not wait out a pause after its end. */
function drawAfterBurst(view: DashboardView, events: EventSource): void {
  fromEvent(events, 'message')
    .pipe(debounceTime(LULL_MS), takeUntil(timer(OPENING_MS)))
    .subscribe(() => view.render());
}

/** The address of one of the server's routes, with the token that the page was opened with. */
function route(path: string, fields: Record<string, string> = {}): string {
  const token = new URLSearchParams(location.search).get('token');
  return `${path}?${new URLSearchParams(token === null ? fields : { ...fields, token })}`;
}

function followServer(): void {
  const ask: Ask = async (question) => {
    const fields = { recording: view.model.start!.recording, question: toWire(question) };
    const response = await fetch(route('ask', fields));
    if (!response.ok) throw new Error(await response.text());
    return fromWire(await response.text());
  };
  const view = openView(ask);
  function connect(): void {
    const events = new EventSource(route('events'));
    events.onopen = () => view.setConnection('Connected');
    events.onmessage = ({ data }) => receive(view, fromWire(data));
    drawAfterBurst(view, events);
    // EventSource would give up for good on an error status, such as a proxy's while the server restarts.
    events.onerror = () => {
      events.close();
      view.setConnection('Reconnecting…');
      setTimeout(connect, RECONNECT_MS);
    };
  }
  view.setConnection('Connecting…');
  connect();
}

/** The script of the served page and of a report. scripts/generate/page.mjs bundles it. */
export function startPage(): void {
  const report = document.getElementById('report');
  if (report === null) return followServer();
  const view = openView();
  for (const update of fromWire<Update[]>(report.textContent!)) receive(view, update);
  view.render();
}
