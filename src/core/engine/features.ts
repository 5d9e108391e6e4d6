import { featureAxisOf, listAxes, sizeOf, type FeatureAxis } from '../tensor/index.js';
import { alignLayouts, checkSameFeatures, NUMBERS } from './layout.js';
import { namesOf, orderByName, withNames } from './names.js';
import type { Settings } from './options.js';
import type { Layout, NonFinite, Reader, Reading } from './statistic.js';

/** The features of one key of a stream, which its first input or checkpoint settles. All groups share theirs. */
export class Features {
  /** Until it is settled it is only a guess, which the next input may replace. */
  layout: Layout = NUMBERS;
  isSettled = false;
  /** The user's choice, or else a checkpoint's. */
  featureAxis: FeatureAxis | undefined;
  readonly givenNames: readonly string[] | undefined;
  private readonly nonFinite: NonFinite;

  constructor(settings: Settings, key: string | undefined) {
    this.featureAxis = featureAxisOf(settings.featureAxis, key);
    this.givenNames = namesOf(settings.featureNames, key);
    this.nonFinite = settings.nonFinite ?? 'propagate';
  }

  /** Reads an input, and throws if it does not fit. It changes nothing. */
  read<Data>(reader: Reader<Data>, value: unknown, weight: unknown, mask: unknown, byRow: boolean): Reading<Data> {
    const { layout, isSettled, featureAxis, nonFinite } = this;
    const featureNames = this.givenNames ?? layout.featureNames;
    const context = { layout: isSettled ? layout : undefined, featureAxis, featureNames, nonFinite, byRow };
    const reading = reader.read(value, weight, mask, context);
    if (isSettled || featureNames === undefined) return reading;
    return { ...reading, layout: reading.batch === undefined ? layout : this.named(reading.layout) };
  }

  /** Takes the layout of an input or a snapshot that is being added. One that holds no data settles nothing. */
  adopt(layout: Layout, holdsData: boolean): void {
    this.layout = layout;
    this.isSettled ||= holdsData;
  }

  /** Names that came from a checkpoint outlive a reset, as long as they fit. */
  private named(layout: Layout): Layout {
    if (this.givenNames !== undefined) return withNames(layout, this.givenNames);
    const { featureNames } = this.layout;
    return featureNames?.length === sizeOf(layout.shape) ? { ...layout, featureNames } : layout;
  }
}

/** How a snapshot's features join those of a stream. It throws if they cannot, and changes nothing. */
export function alignFeatures(
  { layout, isSettled, featureAxis, givenNames }: Features,
  found: Layout,
  holdsData: boolean,
): { layout: Layout; order: number[] | undefined } {
  if (isSettled) return holdsData ? alignLayouts(layout, found) : { layout, order: undefined };
  if (!holdsData) {
    const fits = givenNames?.length === sizeOf(found.shape);
    return { layout: fits ? withNames(found, givenNames) : found, order: undefined };
  }
  if (featureAxis !== undefined && found.shape.length > 0) {
    checkSameFeatures({ ...found, featureAxis: listAxes(featureAxis, found.shape.length) }, found);
  }
  // The inputs come in the order of the option, so that is the one to keep.
  const order = orderByName({ featureNames: givenNames }, found);
  return { layout: withNames(found, givenNames), order };
}
