// What many groups, a long chain of resumed runs and a large vocabulary cost.
import { from, lastValueFrom, of } from 'rxjs';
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
const SAMPLES = 8;
const everyToken = Int32Array.from({ length: VOCABULARY }, (_, token) => token);
const logits = {
  predictions: randomNormal([1, SAMPLES, VOCABULARY]),
  targets: [Array.from(everyToken.subarray(0, SAMPLES))],
};
const labels = { predictions: everyToken.toReversed(), targets: everyToken };
const before = await heldKilobytes();
const streams = [
  subscribed(scanClassification({ from: 'logits' }), logits),
  subscribed(scanClassification({ from: 'labels', classes: VOCABULARY }), labels),
];
for (const { feed } of streams) feed(10);
const held = (await heldKilobytes()) - before;
const counts = streams.map(({ latest }) => latest().count);
checkClose('the tokens', counts, [10 * SAMPLES, 10 * VOCABULARY], 0);
headline('`scanClassification` on a vocabulary of 250,000, all of it seen', `${(held / 1000).toFixed(0)} MB held`);
