/** Puts iterations that start over in each epoch, as those of OpenMMLab and of many printed logs do, on one axis. */
export class ContinuousSteps {
  private readonly offsets = new Map<number, number>();
  private offset = 0;
  private lastIteration = -Infinity;
  private lastStep: number | undefined;

  /** `epochLength` is that of the epoch before, which is otherwise taken to have ended at its last iteration. */
  training(iteration: number, epoch: number | undefined, epochLength = this.lastIteration): number {
    if (epoch !== undefined && Number.isInteger(epoch)) {
      const startsOver = iteration <= this.lastIteration && this.offsets.has(epoch - 1);
      this.offset = this.offsets.get(epoch) ?? (startsOver ? this.offset + epochLength : this.offset);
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
