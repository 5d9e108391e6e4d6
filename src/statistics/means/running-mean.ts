import { featureAxisOf, type FeatureAxis, type Figure } from '../../tensor/index.js';
import { Meter, type Accumulator, type Channel, type Mirrored, type Settings } from '../../engine/index.js';

type MeanChannel = new (settings: Settings, featureAxis: FeatureAxis | undefined) => Channel<Figure>;

/** One run of a mean, over numbers, tensors or records. */
export class RunningMean implements Accumulator<Mirrored<Figure>> {
  private readonly meter: Meter<Figure, Channel<Figure>>;

  constructor(Kind: MeanChannel, settings: Settings) {
    this.meter = new Meter(settings, (key) => new Kind(settings, featureAxisOf(settings.featureAxis, key)));
  }

  next(input: unknown): Mirrored<Figure> | undefined {
    const { single, isBare } = this.meter;
    // Kept this short, the path of a number is inlined whole.
    if (typeof input === 'number' && single !== undefined && isBare) return single.add(input, undefined, undefined);
    return this.meter.add(input);
  }

  reset(): void {
    this.meter.reset();
  }
}
