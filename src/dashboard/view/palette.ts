/** The colours of a theme. Those of `page` become custom properties of the style sheet. */
export interface Palette {
  readonly scheme: 'light' | 'dark';
  readonly page: Readonly<
    Record<'back' | 'card' | 'border' | 'grid' | 'text' | 'muted' | 'accent' | 'good' | 'warning' | 'bad', string>
  >;
  /** The first six are Okabe and Ito's hues, which stay apart under the common kinds of colour blindness. */
  readonly series: readonly string[];
}

/** How many runs can be shown before a colour repeats. */
export const COLOURS = 20;
/** These are used first, as the others are lighter or darker forms of them. */
export const DISTINCT_COLOURS = 12;

export const LIGHT: Palette = {
  scheme: 'light',
  page: {
    back: '#f5f6f8',
    card: '#ffffff',
    border: '#dfe3e8',
    grid: '#eceff3',
    text: '#1b222c',
    muted: '#5f6b7a',
    accent: '#0072b2',
    good: '#00785a',
    warning: '#8f5b00',
    bad: '#c2261d',
  },
  // prettier-ignore
  series: [
    '#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#3b4350', '#7b3fd4', '#8fb500', '#8c5a2b',
    '#d6186f', '#00bfb8', '#1b2a8f', '#f2907f', '#1f6b1f', '#b59cf0', '#7d8794', '#7a1038', '#6fd68a', '#857a00',
  ],
};

export const DARK: Palette = {
  scheme: 'dark',
  page: {
    back: '#0f1319',
    card: '#181d25',
    border: '#2b333f',
    grid: '#242b35',
    text: '#e5e9ef',
    muted: '#98a4b3',
    accent: '#56b4e9',
    good: '#3ccfa3',
    warning: '#f0b73f',
    bad: '#ff8178',
  },
  // prettier-ignore
  series: [
    '#56b4e9', '#e69f00', '#12b587', '#dd8fba', '#3b6fe0', '#ec5d1c', '#d5dae2', '#a678f5', '#c6e03a', '#a8794b',
    '#f23d8c', '#4fe8dc', '#aebcff', '#ffb3a1', '#3d9433', '#d94ff0', '#7d8794', '#b84a5a', '#a4f0b0', '#fff09a',
  ],
};
