/**
 * The restarts of a run, each of which discards the entries before it from its step on, as TensorBoard's `purge_step`
 * does. A summary cannot give values back, so a log that has any is read twice: once to find them, and once to count.
 */
export class Purges {
  /** In rising order of both fields: a purge makes an earlier one from a higher step needless. */
  private readonly purges: { readonly entriesBefore: number; readonly step: number }[] = [];
  private entries = 0;
  private highestStep = -Infinity;

  /** The lowest step from which anything is discarded, if there is one. */
  get firstStep(): number | undefined {
    return this.purges[0]?.step;
  }

  noteEntry(step: number): void {
    this.entries++;
    if (step > this.highestStep) this.highestStep = step;
  }

  notePurge(step: number): void {
    if (step > this.highestStep) return;
    while (this.purges.length > 0 && this.purges.at(-1)!.step >= step) this.purges.pop();
    this.purges.push({ entriesBefore: this.entries, step });
  }

  /** For the second reading: call the result with the step of each entry in turn, and it says whether that one stays. */
  survivors(): (step: number) => boolean {
    let index = 0;
    let next = 0;
    return (step) => {
      while (next < this.purges.length && this.purges[next].entriesBefore <= index) next++;
      index++;
      return next === this.purges.length || step < this.purges[next].step;
    };
  }
}
