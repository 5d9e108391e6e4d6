// Compares a model's inputs in service with statistics saved at training time, and names the feature that drifts.
import assert from 'node:assert/strict';
import { filter, firstValueFrom, map, range } from 'rxjs';
import { detectDrift, moments, parseStats, serializeStats } from 'rxjs-metrics';

const featureNames = ['pressure', 'temperature', 'humidity'];
const reading = (time: number) => [
  1013 + 8 * Math.sin(time),
  20 + 5 * Math.cos(2 * time),
  60 + 15 * Math.sin(3 * time),
];

// At training time: keep this text beside the model.
const saved = serializeStats(
  moments(
    Array.from({ length: 1000 }, (_, time) => reading(time)),
    { featureNames },
  ),
);

// In service: from request 300 on, the thermometer reports Fahrenheit.
const requests$ = range(1000).pipe(
  map((time) => {
    const [pressure, celsius, humidity] = reading(time);
    return [pressure, time < 300 ? celsius : celsius * 1.8 + 32, humidity];
  }),
);

// There is a verdict for every 100 requests.
const alarm = await firstValueFrom(
  requests$.pipe(
    detectDrift(parseStats(saved)),
    map((drift, index) => ({ ...drift, requests: 100 * (index + 1) })),
    filter(({ drifted }) => drifted),
  ),
);
alarm.names.forEach((name, place) => {
  console.log(`After ${alarm.requests} requests, the ${alarm.causes[place]} of ${name} has changed`);
});
assert.deepEqual([alarm.requests, alarm.names], [400, ['temperature']]);
