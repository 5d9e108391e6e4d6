import { Subject, type Observable, type Observer } from 'rxjs';
import { serveDashboard } from 'rxjs-metrics/node';

const GUIDE = `
  Runs        The same classifier twice: "raw" learns nothing, and "preprocessed" tells the species apart.
  Metrics     Solid lines are of the training birds, and dashed ones of birds that were held out.
  Statistics  Why: body mass is in the thousands, and the beak in the tens. Then which species are confused.
`;

/** A dashboard to which streams are added as the demo comes to them: `source$.pipe(tap(dashboard.add('name')))`. */
export async function openDashboard(): Promise<{ url: string; add<T extends object>(name: string): Observer<T> }> {
  const added$ = new Subject<Record<string, Observable<object>>>();
  const { url } = await serveDashboard(added$, {
    title: 'Palmer penguins: one classifier, trained on raw measurements and on all columns, preprocessed',
    params: { raw: { preprocessor: false }, preprocessed: { preprocessor: true } },
  });
  console.log(`Watch it at ${url}\n${GUIDE}`);
  return {
    url,
    add<T extends object>(name: string) {
      const stream$ = new Subject<T>();
      added$.next({ [name]: stream$ });
      return stream$;
    },
  };
}
