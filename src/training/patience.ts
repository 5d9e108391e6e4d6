/** What `earlyStopping` emits for each value. */
export interface StoppingState {
  readonly value: number;
  /** The value of the last improvement; NaN before the first. */
  readonly best: number;
  /** The index of the input that brought `best`; −1 before the first improvement. */
  readonly bestIndex: number;
  /** The `epoch` of that input, if it has one. */
  readonly bestEpoch?: number;
  /** The `step` of that input, if it has one. */
  readonly bestStep?: number;
  /** Whether this value became `best`: the moment to save the model. */
  readonly improved: boolean;
  /** Whether patience has run out, which makes this the last state. */
  readonly stopped: boolean;
}

/** When a run has stopped improving. */
export interface StoppingRule {
  /** How many values in a row without improvement end the stream. At least 1. */
  readonly patience: number;
  /** A value improves only if it beats `best` by more than this. Default 0. */
  readonly minDelta?: number;
  /** Whether lower (`'min'`) or higher (`'max'`) is better. By default a name in `select` tells, or else lower is. */
  readonly mode?: 'min' | 'max';
}

type BestPlace = Pick<StoppingState, 'bestIndex' | 'bestEpoch' | 'bestStep'>;

function placeOf(input: unknown, index: number): BestPlace {
  const { epoch, step } = input as { epoch?: unknown; step?: unknown };
  return {
    bestIndex: index,
    ...(typeof epoch === 'number' && { bestEpoch: epoch }),
    ...(typeof step === 'number' && { bestStep: step }),
  };
}

/** Tracks the best value of one run. */
export class Patience {
  private best = NaN;
  private place: BestPlace = { bestIndex: -1 };
  private waited = 0;

  constructor(private readonly rule: StoppingRule) {}

  add(value: number, index: number, input: unknown): StoppingState {
    const { patience, minDelta = 0, mode } = this.rule;
    const sign = mode === 'max' ? -1 : 1;
    const toBeat = this.place.bestIndex < 0 ? Infinity : sign * this.best - minDelta;
    const improved = sign * value < toBeat;
    if (improved) {
      this.best = value;
      this.place = placeOf(input, index);
    }
    this.waited = improved ? 0 : this.waited + 1;
    return { value, best: this.best, ...this.place, improved, stopped: this.waited >= patience };
  }
}
