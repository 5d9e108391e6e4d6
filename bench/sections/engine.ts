// What many groups, a long chain of resumed runs and a large vocabulary cost.
import { from, lastValueFrom, of, Subject } from 'rxjs';
import { mergeStats, scanClassification, scanMoments, type Moments } from 'rxjs-metrics';
import { checkClose, headline, race, raceRepeated, ratio, type Repeatable } from '../harness.js';
import { heldKilobytes } from '../memory.js';
import { random, randomNormal, subscribed } from '../workloads/data.js';
import { makeLivedIn } from '../workloads/lived-in.js';

makeLivedIn();

function amongGroups(count: number): Repeatable {
  const names = Array.from({ length: count }, (_, group) => `source ${group}`);
  const groupBy = () => names[Math.floor(random() * count)];
  const { feed } = subscribed(scanMoments({ groupBy, emit: { every: 50 } }), randomNormal([32, 16]));
  feed(20 * count);
  return (turns) => feed(50 * turns);
}

const groups = await raceRepeated({ few: amongGroups(50), many: amongGroups(1000) });
headline(
  'A 32×16 batch for one of 1,000 groups, emitting every 50',
  `${((groups.many / 50) * 1000).toFixed(1)} µs`,
  `${ratio(groups.many / groups.few)} the time among 50`,
);

const RESUMES = 400;
async function resumeAndMerge(): Promise<void> {
  const snapshots: Moments[] = [];
  for (let run = 0; run < RESUMES; run++) {
    snapshots.push(await lastValueFrom(of(run).pipe(scanMoments({ resumeFrom: snapshots.at(-1) }))));
  }
  const total = await lastValueFrom(from(snapshots).pipe(mergeStats()));
  checkClose('the count', [total.count], [RESUMES], 0);
}
const { chain } = await race({ chain: resumeAndMerge }, { rounds: 3, warmUps: 0 });
headline('A run resumed 400 times, each snapshot merged', `${chain.toFixed(0)} ms`);

const VOCABULARY = 250_000;
const tokens = { predictions: randomNormal([1, 8, VOCABULARY]), targets: [[1, 22, 333, 4444, 55_555, 6, 7, 8]] };
const before = await heldKilobytes();
const source = new Subject<typeof tokens>();
let latest: { count: number } | undefined;
source.pipe(scanClassification({ from: 'logits' })).subscribe((stats) => (latest = stats));
for (let batch = 0; batch < 20; batch++) source.next(tokens);
const held = (await heldKilobytes()) - before;
checkClose('the tokens', [latest!.count], [160], 0);
source.complete();
headline('`scanClassification` on a vocabulary of 250,000', `${(held / 1000).toFixed(0)} MB held`);
