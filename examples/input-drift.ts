// Compares a model's inputs in service with statistics saved at training time, and names the feature that drifts.
import assert from 'node:assert/strict';
import { filter, firstValueFrom, map, range } from 'rxjs';
import { detectDrift, moments, parseStats, serializeStats, toNdarray } from 'rxjs-metrics';

const names = ['pressure', 'temperature', 'humidity'];
const reading = (time: number) => [
  1013 + 8 * Math.sin(time),
  20 + 5 * Math.cos(2 * time),
  60 + 15 * Math.sin(3 * time),
];

// At training time: keep this text beside the model.
const saved = serializeStats(moments(Array.from({ length: 1000 }, (_, time) => reading(time))));

// In service: from request 300 on, the thermometer reports Fahrenheit.
const requests$ = range(600).pipe(
  map((time) => {
    const [pressure, celsius, humidity] = reading(time);
    return [pressure, time < 300 ? celsius : celsius * 1.8 + 32, humidity];
  }),
);

const alarm = await firstValueFrom(
  requests$.pipe(
    detectDrift(parseStats(saved), { window: 50, threshold: 1 }),
    map((drift, request) => ({ ...drift, request })),
    filter(({ drifted }) => drifted),
  ),
);
for (const feature of alarm.features) {
  console.log(
    `Request ${alarm.request}: ${names[feature]} is ${toNdarray(alarm.scores).get(feature).toFixed(1)} standard deviations off`,
  );
}
assert.deepEqual(alarm.features, [1]);
assert.ok(alarm.request >= 300 && alarm.request < 310);
