import { of, Subject, type Observable, type Subscription } from 'rxjs';
import { scanMoments, type LogEntry } from 'rxjs-metrics';
import { mountDashboard } from 'rxjs-metrics/dashboard';
import { serveDashboard, type DashboardServer } from 'rxjs-metrics/node';
import { typeOf } from './expect.js';

interface Scores {
  loss: number;
  val_loss?: number;
}
interface Runs {
  first: Observable<Scores>;
  second: Observable<LogEntry>;
}
declare const runs: Runs;

const streams = { loss: of(1), ...runs, stats: of([[1]]).pipe(scanMoments()), subject: new Subject<number>() };
typeOf(mountDashboard(document.body, streams, { theme: 'dark' })).is<Subscription>();
typeOf(serveDashboard(streams, { port: 0 })).is<Promise<DashboardServer>>();
mountDashboard(document.body, runs);
void serveDashboard(runs);
void serveDashboard(new Subject<Record<string, Observable<LogEntry>>>());

// @ts-expect-error Text cannot be charted.
mountDashboard(document.body, { name: of('a') });
// @ts-expect-error A stream needs a name.
mountDashboard(document.body, of(1));
// @ts-expect-error An array is no stream.
void serveDashboard({ loss: [1, 2] });
// @ts-expect-error Only a served dashboard has a port.
mountDashboard(document.body, streams, { port: 1 });
