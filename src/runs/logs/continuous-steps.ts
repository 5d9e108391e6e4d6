/** Puts the rows of OpenMMLab logs on one axis: their iterations start over in each epoch and in validation. */
export class ContinuousSteps {
  private readonly offsets = new Map<number, number>();
  private offset = 0;
  private lastIteration = -Infinity;
  private lastStep: number | undefined;

  training(iteration: number, epoch: number | undefined): number {
    if (epoch !== undefined && Number.isInteger(epoch)) {
      const startsOver = iteration <= this.lastIteration && this.offsets.has(epoch - 1);
      this.offset = this.offsets.get(epoch) ?? (startsOver ? this.lastStep! : this.offset);
      this.offsets.set(epoch, this.offset);
    }
    this.lastIteration = iteration;
    return (this.lastStep = this.offset + iteration);
  }

  /** Validation measures the model as the last training step left it. */
  validation(iteration: number): number {
    return this.lastStep ?? iteration;
  }
}
