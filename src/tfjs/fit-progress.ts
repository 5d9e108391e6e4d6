/** How far `fromFit` and `fromFitDataset` have trained one model, over all their runs. */
export class FitProgress {
  /** The runs whose `fit` has not settled, each with its end. */
  readonly runs = new Map<{ readonly closed: boolean }, Promise<unknown>>();
  epochs = 0;
  batches = 0;
  private isWithinEpoch = false;
  private isEmitting = false;

  beginBatch(): void {
    this.batches++;
    this.isWithinEpoch = true;
  }

  emit(phase: 'batch' | 'epoch', send: () => void): void {
    if (phase === 'epoch') {
      this.epochs++;
      this.isWithinEpoch = false;
    }
    this.isEmitting = true;
    send();
    this.isEmitting = false;
  }

  /** Whether the weights may be newer than a verdict that comes now, when the one before it came after `epochs`. */
  hasTrainedOn(epochs: number): boolean {
    return !this.isEmitting && (this.isWithinEpoch || this.epochs > epochs + 1);
  }
}

const progressByModel = /* @__PURE__ */ new WeakMap<object, FitProgress>();

export function progressOf(model: object): FitProgress {
  if (!progressByModel.has(model)) progressByModel.set(model, new FitProgress());
  return progressByModel.get(model)!;
}
