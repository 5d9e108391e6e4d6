import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import {
  catchError,
  concat,
  defer,
  exhaustMap,
  filter,
  ignoreElements,
  map,
  of,
  repeat,
  BehaviorSubject,
  take,
  timer,
} from 'rxjs';

/** The rest between two answers to one question, while its data keeps changing. */
const REST_MS = 400;

/** How a question stands. */
interface Answered<Answer> {
  /** Absent until it has come, and if it could not be had. */
  readonly answer?: Answer;
  readonly isWaiting: boolean;
}

/** Asks whenever `question` changes, unless that is `undefined`, and again at leisure when `version` does. */
export function useAnswer<Answer>(
  question: string | undefined,
  version: string,
  ask: () => Promise<Answer>,
): Answered<Answer> {
  const [latest, setLatest] = useState<{ question?: string; answer?: Answer }>({});
  const wanted$ = useMemo(() => new BehaviorSubject({ version, ask }), [question]);
  useLayoutEffect(() => wanted$.next({ version, ask }));
  useLayoutEffect(() => {
    if (question === undefined) return undefined;
    let asked: string | undefined;
    const round$ = wanted$.pipe(
      filter((wanted) => wanted.version !== asked),
      take(1),
      exhaustMap((wanted) => {
        asked = wanted.version;
        return defer(wanted.ask).pipe(catchError(() => of(undefined)));
      }),
      map((answer) => ({ question, answer })),
    );
    const subscription = concat(round$, timer(REST_MS).pipe(ignoreElements())).pipe(repeat()).subscribe(setLatest);
    return () => subscription.unsubscribe();
  }, [question]);

  if (question === undefined) return { isWaiting: false };
  return question === latest.question ? { answer: latest.answer, isWaiting: false } : { isWaiting: true };
}
