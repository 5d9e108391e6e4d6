/** The colours of a theme. Those of `page` become custom properties of the style sheet. */
export interface Palette {
  readonly scheme: 'light' | 'dark';
  readonly page: Readonly<
    Record<'back' | 'card' | 'border' | 'grid' | 'text' | 'muted' | 'accent' | 'good' | 'warning' | 'bad', string>
  >;
  /** Okabe and Ito's hues, which stay apart under the common kinds of colour blindness. */
  readonly series: readonly string[];
}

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
  series: ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#3b4350', '#b5a800'],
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
  series: ['#56b4e9', '#e69f00', '#12b587', '#dd8fba', '#3b82d6', '#ec6d1c', '#d5dae2', '#f0e442'],
};
