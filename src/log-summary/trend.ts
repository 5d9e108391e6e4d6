const MOST_PARTS = 256;

/** The course of a series of any length in bounded memory: the sums of its parts, which double in length as it grows. */
export class Trend {
  private sums: number[] = [];
  private partLength = 1;
  private lastLength = 1;

  add(value: number): void {
    if (this.lastLength === this.partLength) {
      if (this.sums.length === MOST_PARTS) {
        this.sums = Array.from({ length: MOST_PARTS / 2 }, (_, part) => this.sums[2 * part] + this.sums[2 * part + 1]);
        this.partLength *= 2;
      }
      this.sums.push(0);
      this.lastLength = 0;
    }
    this.sums[this.sums.length - 1] += value;
    this.lastLength++;
  }

  /** The means of up to `most` stretches of about equal length. A non-finite value makes its stretch's mean so. */
  means(most: number): number[] {
    const parts = this.sums.length;
    const stretches = Math.min(most, parts);
    return Array.from({ length: stretches }, (_, index) => {
      const [start, end] = [index, index + 1].map((edge) => Math.round((edge * parts) / stretches));
      const length = (end - start) * this.partLength - (end === parts ? this.partLength - this.lastLength : 0);
      return this.sums.slice(start, end).reduce((total, sum) => total + sum) / length;
    });
  }
}
