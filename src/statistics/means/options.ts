import { aBoolean } from '../../core/checks/index.js';
import { measuringRules, readSettings, type MeasuringOptions, type Settings } from '../../core/engine/index.js';
import type { FeatureAxisOption } from '../../core/tensor/index.js';

/** The options of the two means. Callbacks get the input as it was before `select`. */
export interface MeanOptions<T, Axis = FeatureAxisOption> extends MeasuringOptions<T, Axis> {
  /**
   * Write every result to one buffer, which the next overwrites: copy what you keep. Each key or group of each
   * subscription has its own. Numbers need none, and are emitted as ever. Off by default.
   */
  readonly reuseOutput?: boolean;
}

export type MeanSettings = Settings & MeanOptions<unknown>;

export const readMeanSettings = (options: unknown): MeanSettings =>
  readSettings<MeanSettings>(options, { ...measuringRules, reuseOutput: aBoolean });
