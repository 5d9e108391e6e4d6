import { isObservable, of, Subscription, tap, type Observable } from 'rxjs';
import { describe, isObject, keyPlace, locate, typeError, type Rule } from '../../core/checks/index.js';
import type { Recording } from './recording.js';

/**
 * What a dashboard's stream may emit: a number, a boolean, a tensor of one value, a snapshot, a record of those, or a
 * `LogEntry`. `null` and `undefined` are no update.
 */
export type DashboardValue = number | boolean | object | null | undefined;

/**
 * The streams of a dashboard, by name. An observable of such records adds streams as it emits them; a name that comes
 * again takes over from the earlier stream, as a resumed run does.
 */
export type DashboardStreams<Name extends string = string> =
  | { readonly [Key in Name]: Observable<DashboardValue> }
  | Observable<Readonly<Record<string, Observable<DashboardValue>>>>;

type Named = Record<string, Observable<DashboardValue>>;

/** The name under which the failure of an observable of streams is shown. */
const LIST_NAME = '(new streams)';

function checkRecord(streams: unknown): void {
  if (!isObject(streams) || isObservable(streams)) {
    throw typeError(`expected a record of observables, such as { loss: loss$ }, got ${describe(streams)}`);
  }
  for (const [name, stream] of Object.entries(streams)) {
    if (!isObservable(stream)) {
      throw typeError(`${keyPlace(name)}: expected an observable, got ${describe(stream)}; wrap it in of() or from()`);
    }
  }
}

export function checkStreams(streams: unknown): void {
  if (!isObservable(streams)) checkRecord(streams);
}

/** The parameters of each run, by the name of its stream. */
export type DashboardParams = Readonly<Record<string, Readonly<Record<string, number | string | boolean>> | undefined>>;

function findFault(params: unknown): string | undefined {
  for (const [stream, ofRun] of Object.entries(params as object)) {
    if (ofRun === undefined) continue;
    if (!isObject(ofRun)) return `${describe(stream)} has ${describe(ofRun)}, so put that under the name of a stream`;
    const odd = Object.entries(ofRun).find(([, value]) => !['number', 'string', 'boolean'].includes(typeof value));
    if (odd) return `${describe(odd[0])} of ${describe(stream)} is ${describe(odd[1])}, so flatten it or make it text`;
  }
  return undefined;
}

/** The rule of the option `params`. */
export const someParams: Rule = {
  expected: 'a record of numbers, strings and booleans for each stream, such as { baseline: { lr: 0.1 } }',
  hasType: (params) => isObject(params) && findFault(params) === undefined,
  hint: (params) => (isObject(params) ? findFault(params) : undefined),
};

/** Whatever was thrown, as text. */
export function messageOf(error: unknown): string {
  if (typeof error === 'string') return error;
  const { name, message } = Object(error) as Partial<Error>;
  if (typeof message !== 'string') return describe(error);
  return typeof name === 'string' && name !== 'Error' ? `${name}: ${message}` : message;
}

/** Subscribes to the streams, and records them. No error gets out. */
export function recordStreams(streams: DashboardStreams, recording: Recording): Subscription {
  const all = new Subscription();
  const byName = new Map<string, { stream$: unknown; subscription: Subscription }>();

  function add(name: string, stream$: Observable<DashboardValue>): void {
    const earlier = byName.get(name);
    if (earlier?.stream$ === stream$) return;
    earlier?.subscription.unsubscribe();
    const recorder = recording.stream(name);
    let index = 0;
    function record(input: unknown): void {
      try {
        recorder.add(input, index);
      } catch (error) {
        throw locate(error, `input ${index}`);
      }
      index += 1;
    }
    recorder.setState('live');
    const subscription = stream$.pipe(tap(record)).subscribe({
      error: (error) => recorder.setState('failed', messageOf(error)),
      complete: () => recorder.setState('finished'),
    });
    byName.set(name, { stream$, subscription });
    all.add(subscription);
  }

  const records$ = (isObservable(streams) ? streams : of(streams)) as Observable<Named>;
  all.add(
    records$.pipe(tap<Named>(checkRecord)).subscribe({
      next: (record) => Object.entries(record).forEach(([name, stream$]) => add(name, stream$)),
      error: (error) => recording.stream(LIST_NAME).setState('failed', messageOf(error)),
    }),
  );
  return all;
}
