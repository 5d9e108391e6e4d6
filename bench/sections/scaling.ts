// Scaling beside a copy of the same size, which is its limit.
import { printTable } from '../harness.js';
import { makeLivedIn } from '../workloads/lived-in.js';
import { imageCases, raceScaling, type ScalingCase } from '../workloads/scaling.js';

const images = [32, 224, 224, 3];
const otherCases: ScalingCase[] = [
  [[256, 784], 1],
  [images, 3, Uint8Array],
  [images, 3, Float64Array],
  ...(['clip', 'mask', 'destandardize', 'min-max'] as const).map((way): ScalingCase => [images, 3, Float32Array, way]),
];

makeLivedIn();
printTable("Scaling, as a multiple of a copy's speed", await raceScaling([...imageCases, ...otherCases]));
