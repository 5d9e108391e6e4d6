// A canvas knows nothing of CSS, so each colour is read from a hidden element that has it. That also resolves `var()`,
// `light-dark()` and the like, and the element's transition tells when the colour changes, with no polling.
import { DARK, LIGHT, type Palette } from '../palette.js';

const PREFIX = '--rxjs-metrics-';
const SERIES = 8;
const UNSET = 'rgba(0, 0, 0, 0)';

/** The colour of what is painted behind an element, if anything is. */
function backgroundBehind(element: Element | null | undefined): string | undefined {
  if (!element) return undefined;
  const { backgroundColor } = getComputedStyle(element);
  if (backgroundColor !== UNSET && backgroundColor !== '') return backgroundColor;
  return backgroundBehind(element.parentElement ?? (element.getRootNode() as ShadowRoot).host);
}

/** By way of a canvas, as a computed colour may be in any colour space. */
function isLight(colour: string): boolean {
  const canvas = document.createElement('canvas').getContext('2d', { willReadFrequently: true })!;
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140;
}

/** The colours that a page gives a chart: its custom properties, and else those that suit its text and background. */
export class HostColours {
  private readonly box = document.createElement('div');
  private readonly probes = new Map<string, HTMLElement>();
  private known: { readonly key: string; readonly palette: Palette } | undefined;

  constructor(parent: Element, onChange: () => void) {
    const series = Array.from({ length: SERIES }, (_, place) => `series-${place + 1}`);
    for (const name of ['text', 'muted', 'grid', 'background', 'alert', ...series]) {
      const probe = this.box.appendChild(document.createElement('i'));
      probe.style.color = `var(${PREFIX}${name}, ${name === 'text' ? 'currentColor' : UNSET})`;
      // Apps turn all transitions off while they switch their theme.
      probe.style.setProperty('transition', 'color 1ms', 'important');
      this.probes.set(name, probe);
    }
    this.box.addEventListener('transitionend', (event) => {
      event.stopPropagation();
      onChange();
    });
    this.box.style.position = 'absolute';
    parent.append(this.box);
  }

  /** The same object for as long as the colours stay the same. */
  get palette(): Palette {
    const given = new Map<string, string>();
    for (const [name, probe] of this.probes) {
      const { color } = getComputedStyle(probe);
      if (color !== UNSET && color !== '') given.set(name, color);
    }
    const behind = given.get('background') ?? backgroundBehind(this.box);
    const key = JSON.stringify([behind, ...given]);
    if (key !== this.known?.key) this.known = { key, palette: paletteOf(given, behind) };
    return this.known.palette;
  }

  remove(): void {
    this.box.remove();
  }
}

function paletteOf(given: ReadonlyMap<string, string>, behind: string | undefined): Palette {
  const text = given.get('text') ?? LIGHT.page.text;
  const usual = isLight(text) ? DARK : LIGHT;
  const card = behind ?? usual.page.card;
  const series = usual.series.map((colour, place) => given.get(`series-${place + 1}`) ?? colour);
  const faded = (percent: number): string => `color-mix(in srgb, ${text} ${percent}%, transparent)`;
  const grid = given.get('grid') ?? faded(11);
  const muted = given.get('muted') ?? faded(72);
  const bad = given.get('alert') ?? usual.page.bad;
  const page = { ...usual.page, back: card, card, text, muted, grid, border: faded(20), accent: series[0], bad };
  return { scheme: usual.scheme, page, series };
}
