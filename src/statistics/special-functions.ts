// The one place that imports @stdlib. The build makes it a chunk of its own, which an app bundles only if it is used.
import betainc from '@stdlib/math-base-special-betainc';
import erfc from '@stdlib/math-base-special-erfc';
import gammainc from '@stdlib/math-base-special-gammainc';

/** The chance that a standard normal value lies at least this far from 0, on either side. */
export const normalPValue = (z: number): number => erfc(Math.abs(z) / Math.SQRT2);

/** The same for Student's t. `degrees` may be fractional or infinite. */
export function tPValue(t: number, degrees: number): number {
  return degrees === Infinity ? normalPValue(t) : betainc(degrees / (degrees + t * t), degrees / 2, 0.5);
}

/** The chance that a Beta(a, b) value is at most `x`. */
export const betaCdf = (x: number, a: number, b: number): number => betainc(x, a, b);

/** The chance that an F value, with these degrees of freedom above and below the line, is at least this large. */
export const fPValue = (value: number, above: number, below: number): number =>
  value > 0 ? betaCdf(below / (below + above * value), below / 2, above / 2) : 1;

/** The chance that a chi-squared value is at least this large. */
export const chiSquaredPValue = (value: number, degrees: number): number =>
  value > 0 ? gammainc(value / 2, degrees / 2, true, true) : 1;
