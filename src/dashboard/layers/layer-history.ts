import { LayerDiagnosis } from '../../runs/findings/layer-diagnosis.js';
import type { LogEntry } from '../../runs/log-entry.js';
import type { Moments } from '../../statistics/index.js';
import type { Finding } from '../../training/finding.js';
import { sizeOf, sizesOf, updateRatioOf } from '../../training/layers/look.js';
import type { LayerStats } from '../../training/layers/types.js';
import type { LayerCourse, Looks, Measure } from './looks.js';

/** A row of the view has about as many pixels for each. */
const MOST_LOOKS = 128;
const FEWEST_LOOKS = 16;
/** Layers times looks, which bounds the size of an update. */
const MOST_READINGS = 8192;

type Reading = Readonly<Record<Measure | 'isNonFinite', number>> & Pick<LayerCourse, 'isBounded'>;

interface Look {
  readonly step: number;
  readonly readings: ReadonlyMap<string, Reading>;
  /** It brought a finding, so no thinning takes it. */
  readonly isEvidence: boolean;
}

const isNonFinite = (stats: Moments | undefined): boolean => !!stats?.count && !Number.isFinite(sizeOf(stats));

function inactiveShare({ activations, saturation }: LayerStats): number {
  if (isNonFinite(activations)) return NaN;
  if (saturation) return saturation.mean;
  if (!activations?.count) return NaN;
  const sizes = sizesOf(activations);
  return sizes.filter((size) => size === 0).length / sizes.length;
}

const readingOf = (layer: LayerStats): Reading => ({
  gradients: sizeOf(layer.gradients),
  updates: updateRatioOf(layer),
  inactive: inactiveShare(layer),
  isNonFinite: Number(Object.values(layer).some(isNonFinite)),
  isBounded: layer.saturation !== undefined,
});

/** The layers of one run at evenly spaced looks, in bounded memory, and what `diagnose` finds in all of them. */
export class LayerHistory {
  /** Counts the changes. */
  version = 0;
  private readonly diagnosis = new LayerDiagnosis();
  private kept: Look[] = [];
  private latest: Look | undefined;
  private stride = 1;
  private count = 0;

  get findings(): Finding[] {
    return this.diagnosis.findings;
  }

  /** `undefined` while there are none. */
  get looks(): Looks | undefined {
    const { kept, latest } = this;
    const looks = latest === undefined || latest === kept.at(-1) ? kept : [...kept, latest];
    if (looks.length === 0) return undefined;
    const byName = new Map(looks.flatMap(({ readings }) => [...readings]));
    const layers = Array.from(byName, ([name, { isBounded }]) => {
      const course = (field: Exclude<keyof Reading, 'isBounded'>): Float64Array =>
        Float64Array.from(looks, ({ readings }) => readings.get(name)?.[field] ?? NaN);
      const [gradients, updates, inactive] = [course('gradients'), course('updates'), course('inactive')];
      return { name, isBounded, gradients, updates, inactive, isNonFinite: course('isNonFinite') };
    });
    return { steps: Float64Array.from(looks, ({ step }) => step), layers, isThinned: this.stride > 1 };
  }

  /** Takes every entry, as the rules also go by the loss between two looks. `step` is where its layers go, if anywhere. */
  add(entry: LogEntry, step: number | undefined): void {
    if (!entry.layers) return void this.diagnosis.add(entry);
    if (step === undefined) return;
    const isEvidence = this.diagnosis.add({ ...entry, step }).length > 0;
    const readings = new Map(Object.entries(entry.layers).map(([name, layer]) => [name, readingOf(layer)]));
    this.latest = { step, readings, isEvidence };
    this.version += 1;
    if (this.count++ % this.stride === 0 || isEvidence) this.kept.push(this.latest);
    const capacity = Math.max(FEWEST_LOOKS, Math.min(MOST_LOOKS, MOST_READINGS / readings.size));
    if (this.kept.filter((look) => !look.isEvidence).length <= capacity) return;
    this.kept = this.kept.filter((look, index) => index % 2 === 0 || look.isEvidence);
    this.stride *= 2;
  }

  cutFrom(step: number): void {
    this.diagnosis.cutFrom(step);
    this.kept = this.kept.filter((look) => look.step < step);
    if (this.latest && this.latest.step >= step) this.latest = undefined;
    if (this.kept.length <= 1) this.stride = 1;
    this.count = 0;
    this.version += 1;
  }
}
