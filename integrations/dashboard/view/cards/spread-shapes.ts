import type { Points, Spread, SpreadPicture } from '../../../../src/charting/index.js';
import type { Shapes } from '../plot/scene.js';

/** The figures that are given as text, and their headings. */
export const SPREAD_COLUMNS: Record<SpreadPicture['kind'], readonly (readonly [keyof Spread, string])[]> = {
  moments: [
    ['centre', 'Mean'],
    ['std', 'Std'],
    ['low', 'Min'],
    ['high', 'Max'],
  ],
  quantiles: [
    ['low', '5%'],
    ['innerLow', '25%'],
    ['centre', 'Median'],
    ['innerHigh', '75%'],
    ['high', '95%'],
  ],
};

export const SPREAD_SUBJECTS: Record<SpreadPicture['kind'], string> = {
  moments: 'Mean ± std and range',
  quantiles: 'Quantiles',
};

/** The centre as a line, in a darker and a lighter band. */
export function spreadShapes(figure: (name: keyof Spread) => Points, colour: string): Shapes {
  return {
    bands: [
      { colour, opacity: 0.12, low: figure('low'), high: figure('high') },
      { colour, opacity: 0.25, low: figure('innerLow'), high: figure('innerHigh') },
    ],
    lines: [{ colour, width: 1.75, points: figure('centre') }],
  };
}
