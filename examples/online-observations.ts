// Scales observations as they come, as reinforcement learning does: the statistics learn during training episodes,
// and stand still during evaluation.
import assert from 'node:assert/strict';
import { from, lastValueFrom } from 'rxjs';
import { scanMoments, standardizeOnline } from 'rxjs-metrics';

/** A mass on a spring, seen by two sensors with very different units. */
function* episode(steps: number, training: boolean) {
  for (let step = 0; step < steps; step++) {
    const observation = Float32Array.of(5000 + 300 * Math.cos(step / 5), -0.02 * Math.sin(step / 5));
    yield { observation, training };
  }
}

let learnedFrom = 0;
const steps$ = from([...episode(2000, true), ...episode(500, false)]).pipe(
  standardizeOnline({
    keys: ['observation'],
    update: ({ training }) => training,
    // The settings of stable-baselines3's VecNormalize.
    epsilon: 1e-8,
    clip: 10,
    onStats: ({ observation }) => (learnedFrom = observation.count),
  }),
);

const evaluation = await lastValueFrom(
  steps$.pipe(scanMoments({ select: ({ observation }) => observation, mask: ({ training }) => !training })),
);
console.log(`Learned from ${learnedFrom} steps. In evaluation the policy sees std`, ...evaluation.std.data);
assert.equal(learnedFrom, 2000);
for (const sensor of [0, 1]) {
  assert.ok(Math.abs(evaluation.mean.get(sensor)) < 0.05);
  assert.ok(Math.abs(evaluation.std.get(sensor) - 1) < 0.05);
}
