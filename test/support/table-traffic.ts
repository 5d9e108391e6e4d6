// Simulated categories, rows and embeddings for detectDrift. The tests and the benchmark each have a seed of their own.
import { count, lastValueFrom, of, type OperatorFunction } from 'rxjs';
import { detectDrift, scanCategories, scanCovariance, scanProfile, type AnyStats } from 'rxjs-metrics';
import { normalFrom, randomFrom } from './tensors.js';
import { WINDOW } from './traffic.js';

/** Gives a series of so many samples, as one input. */
type Source<Input = unknown> = (length: number) => Input;

export interface TableScenario {
  readonly name: string;
  readonly gather: () => OperatorFunction<unknown, AnyStats>;
  readonly referenceSize: number;
  readonly training: Source;
  readonly live: Source;
  readonly weight?: Source<number[]>;
  /** The least and the largest share of windows that may alarm. */
  readonly alarms: readonly [number, number];
}

const QUIET = [0, 0.02] as const;
const FOUND = [0.95, 1] as const;
const DIMENSIONS = 384;
const TOPICS = 20;

const drawn =
  <Sample>(draw: () => Sample): Source<Sample[]> =>
  (length) =>
    Array.from({ length }, draw);

const repeated =
  <Sample>(draw: () => Sample): Source<Sample[]> =>
  (length) =>
    drawn(draw)(length / 20).flatMap((sample) => new Array<Sample>(20).fill(sample));

function scenariosOf(kind: string, gather: TableScenario['gather'], referenceSize: number) {
  const changed = (name: string, training: Source, live: Source, more?: Partial<TableScenario>): TableScenario => ({
    name: `${kind}: ${name}`,
    gather,
    referenceSize,
    training,
    live,
    alarms: FOUND,
    ...more,
  });
  const same = (name: string, source: Source, more?: Partial<TableScenario>) =>
    changed(`no change, ${name}`, source, source, { alarms: QUIET, ...more });
  return { changed, same };
}

export function tableScenarios(seed: number): TableScenario[] {
  const uniform = randomFrom(seed);
  const normal = normalFrom(seed + 1);
  const mixed =
    <Sample>(share: number, first: () => Sample, rest: () => Sample) =>
    () =>
      uniform() < share ? first() : rest();
  const oneOf = (categories: number, prefix: string) => () => prefix + Math.floor(categories * uniform());
  /** The k-th has a share of about 1 / k. */
  const longTail = (categories: number) => () => `tail${Math.floor((categories + 1) ** uniform())}`;
  const top = (share: number, rest: () => string) => mixed(share, () => 'top', rest);
  const withNew = (old: () => string) => mixed(0.1, () => 'new', old);
  const lognormal = () => Math.exp(normal());

  function ofCategories(): TableScenario[] {
    const { changed, same } = scenariosOf('Categories', scanCategories as TableScenario['gather'], 5000);
    const rests = {
      '4 others': oneOf(4, 'common'),
      '60 others': oneOf(60, 'some'),
      '500 rare ones': oneOf(500, 'rare'),
      'a long tail of 20,000': longTail(20_000),
    };
    const usual = top(0.4, rests['500 rare ones']);
    const burst: Source = (length) => {
      const start = Math.floor((length - 100) * uniform());
      return new Array<string>(length).fill('only0').fill('new', start, start + 100);
    };
    return [
      ...Object.entries(rests).flatMap(([name, rest]) => [
        same(`40 % and ${name}`, drawn(top(0.4, rest))),
        changed(`40 % halves, beside ${name}`, drawn(top(0.4, rest)), drawn(top(0.2, rest))),
        changed(`a new one has 10 %, beside ${name}`, drawn(top(0.4, rest)), drawn(withNew(top(0.4, rest)))),
      ]),
      same('only 500 rare ones', drawn(rests['500 rare ones'])),
      same('500 rare ones, a reference of 1,000', drawn(usual), { referenceSize: 1000 }),
      same('lognormal weights', drawn(usual), { weight: drawn(lognormal) }),
      same('each of 5 categories 20 times', repeated(top(0.4, rests['4 others']))),
      same('each of 501 categories 20 times', repeated(usual)),
      changed('a burst of 100 in a constant', drawn(oneOf(1, 'only')), burst),
      changed('500 rare ones give way to others', drawn(usual), drawn(top(0.4, oneOf(500, 'other')))),
    ];
  }

  function ofProfiles(): TableScenario[] {
    const { changed, same } = scenariosOf('Profile', scanProfile as TableScenario['gather'], 5000);
    const usual = {
      amount: lognormal,
      age: () => (uniform() < 0.1 ? null : 40 + 10 * normal()),
      rating: () => Math.ceil(5 * uniform()),
      plan: top(0.4, oneOf(4, 'plan')),
      shop: oneOf(500, 'shop'),
    };
    function row(changes?: Partial<typeof usual>) {
      const columns = Object.entries({ ...usual, ...changes });
      return () => Object.fromEntries(columns.map(([name, draw]) => [name, draw()]));
    }
    return [
      same('5 columns', drawn(row())),
      same('each row 20 times', repeated(row())),
      changed('a category halves from 40 %', drawn(row()), drawn(row({ plan: top(0.2, oneOf(4, 'plan')) }))),
      changed('a new one has 10 %, beside 500 rare ones', drawn(row()), drawn(row({ shop: withNew(usual.shop) }))),
    ];
  }

  function ofEmbeddings(): TableScenario[] {
    const { changed, same } = scenariosOf('Embeddings', scanCovariance as TableScenario['gather'], 2000);
    const vector = (draw: (feature: number) => number) => new Float32Array(DIMENSIONS).map((_, at) => draw(at));
    const centres = Array.from({ length: TOPICS + 1 }, () => vector(normal));
    /** Of unit length. A topic has a fifth of the variance, and the rest is noise in which neighbours go together. */
    const about = (topic: () => number) => () => {
      const centre = centres[topic()];
      let noise = normal();
      const raw = vector((feature) => 0.5 * centre[feature] + (noise = 0.6 * noise + 0.8 * normal()));
      const length = Math.sqrt(raw.reduce((sum, value) => sum + value * value, 0));
      return raw.map((value) => value / length);
    };
    const knownTopic = () => Math.floor(TOPICS * uniform());
    const usual = about(knownTopic);
    const novel = about(() => TOPICS);
    const unscaled = () => {
      const scale = Math.exp(0.5 * normal());
      return usual().map((value) => scale * value);
    };
    const sparse = () => usual().map((value, feature) => Math.max(0, value - (0.2 * feature) / DIMENSIONS));
    const drifting: Source = (length) => {
      let last = usual();
      return drawn(() => (last = usual().map((value, at) => 0.9 * last[at] + 0.1 * value)))(length + 50).slice(50);
    };
    return [
      same(`${DIMENSIONS} dimensions`, drawn(usual)),
      same('lognormal lengths', drawn(unscaled)),
      same('features that are seldom above 0', drawn(sparse)),
      same('each sample 20 times', repeated(usual), { referenceSize: 20_000 }),
      same('autocorrelated at 0.9', drifting),
      changed('a new topic has 10 %', drawn(usual), drawn(mixed(0.1, novel, usual))),
    ];
  }

  return [...ofCategories(), ...ofProfiles(), ...ofEmbeddings()];
}

/** The share of full windows that alarm under the default settings. They share no sample. */
export async function tableAlarmRate(
  { gather, referenceSize, training, live, weight }: TableScenario,
  { references, windowsForEach }: { references: number; windowsForEach: number },
): Promise<number> {
  let alarms = 0;
  for (let trial = 0; trial < references; trial++) {
    const reference = await lastValueFrom(of(training(referenceSize)).pipe(gather()));
    const watch = detectDrift(reference, { weight: weight && (() => weight(WINDOW)) });
    for (let window = 0; window < windowsForEach; window++) {
      const verdicts$ = of(live(WINDOW) as never).pipe(watch);
      alarms += await lastValueFrom(verdicts$.pipe(count(({ drifted }) => drifted)));
    }
  }
  return alarms / (references * windowsForEach);
}
