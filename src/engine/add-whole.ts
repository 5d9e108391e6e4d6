import { isRecord } from '../tensor/index.js';
import { weightsOf, type Meter } from './meter.js';
import { refuseNonFinite } from './non-finite.js';
import type { Summary } from './statistic.js';
import type { Track } from './track.js';

/** Adds a value for a caller that outlives an error: a record is added whole, or not at all. */
export function addWhole<State extends Summary>(
  meter: Meter<unknown, Track<State>>,
  value: unknown,
  weight?: unknown,
  mask?: unknown,
): void {
  if (isRecord(value)) {
    meter.forEachField(value, (field, key) => {
      const { batch } = meter.channelFor(key).check(field, weightsOf(weight, key), weightsOf(mask, key));
      if (batch && meter.settings.nonFinite === 'error') refuseNonFinite(batch);
    });
  }
  meter.addValue(value, weight, mask);
}
