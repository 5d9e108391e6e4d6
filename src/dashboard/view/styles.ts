import { uplotStyles } from '../generated/uplot.js';
import { LONE_CHART_STYLES } from './chart/styles.js';
import { FINDING_STYLES } from './findings/styles.js';
import { LAYER_STYLES } from './layers/styles.js';

// A container takes no width from its content, so the root states one for a parent that shrinks to fit.
const STYLES = `
.rxm-root { container: rxm / inline-size; contain-intrinsic-inline-size: min(1100px, 90vw); flex: 1 1 auto; width: 100%;
  min-width: min(280px, 100vw); background: var(--rxm-back); color: var(--rxm-text); accent-color: var(--rxm-accent);
  text-align: left; font: 13px/1.45 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums }
.rxm-root * { box-sizing: border-box }
.rxm-root :focus-visible { outline: 2px solid var(--rxm-accent); outline-offset: 1px }
.rxm-root :where(h1, h2, h3, p, dl, dd) { margin: 0; padding: 0; font: inherit; color: inherit }
.rxm-root :where(button, select) { max-width: 100%; padding: 2px 7px; border: 1px solid transparent; border-radius: 5px;
  background: none; color: var(--rxm-muted); font: inherit; font-size: 12px; white-space: nowrap; cursor: pointer }
.rxm-root select { max-width: 220px; padding: 4px 6px; border-color: var(--rxm-border); background: var(--rxm-card);
  color: var(--rxm-text) }
.rxm-root button:hover { background: var(--rxm-grid); color: var(--rxm-text) }
.rxm-root button[aria-disabled=true] { opacity: .4; cursor: default }
.rxm-card-head button[aria-pressed=true] { border-color: currentColor; color: var(--rxm-accent) }
.rxm-root input { margin: 0; font: inherit; color: inherit }
.rxm-root input[type=search] { flex: 1 1 120px; min-width: 0; max-width: 320px; padding: 4px 9px;
  border: 1px solid var(--rxm-border); border-radius: 6px; background: var(--rxm-back) }
.rxm-root input[type=range] { width: 110px }

.rxm-header { display: flex; align-items: center; gap: 12px; padding: 12px 18px 2px; background: var(--rxm-card) }
.rxm-root h1 { flex: 1; min-width: 0; font-size: 16px; font-weight: 600; overflow-wrap: anywhere }
.rxm-controls { position: sticky; top: 0; z-index: 200; display: flex; flex-wrap: wrap; align-items: center; gap: 8px 18px;
  padding: 9px 18px; border-bottom: 1px solid var(--rxm-border); background: var(--rxm-card) }
.rxm-controls input[type=search] { flex-basis: 220px }
.rxm-switch { display: flex; align-items: center; gap: 7px; cursor: pointer }
.rxm-switch [type=checkbox] { flex: none; width: 14px; height: 14px }
.rxm-main { display: grid; grid-template-columns: 100%; gap: 18px; padding: 14px 18px 24px; isolation: isolate }
.rxm-root .rxm-main > .rxm-note { margin: -4px 0 -10px }
.rxm-main :focus { scroll-margin-top: 100px }
.rxm-root h2 { margin: 0 0 6px -6px }
.rxm-root h2 button { color: var(--rxm-text); font-size: 13px; font-weight: 600; text-align: left; white-space: normal;
  overflow-wrap: anywhere }
.rxm-root h2 button::before { content: '▾' / ''; display: inline-block; width: 14px; color: var(--rxm-muted) }
.rxm-root h2 [aria-expanded=false]::before { content: '▸' / '' }
.rxm-root .rxm-empty { padding: 64px 0; color: var(--rxm-muted); text-align: center }

.rxm-state { color: var(--rxm-muted); font-size: 12px; white-space: nowrap }
.rxm-state:is([data-state=live], [data-state=Connected]) { color: var(--rxm-good) }
.rxm-state:is([data-state=live], [data-state=Connected])::before { content: ''; display: inline-block; width: 6px;
  height: 6px; margin: 0 5px 1px 0; border-radius: 50%; background: currentColor }
.rxm-state:is([data-state=failed], [data-state=diverged]) { color: var(--rxm-bad); font-weight: 600 }
.rxm-state:is([data-state=idle], [data-state=disconnected]) { color: var(--rxm-warning); font-weight: 600 }
.rxm-state[data-state^=Reconnecting] { padding: 2px 9px; border-radius: 10px; background: var(--rxm-warning);
  color: var(--rxm-card); font-weight: 600 }
.rxm-messages { display: grid; gap: 4px; max-height: 160px; overflow: auto }
.rxm-root .rxm-messages p { padding: 5px 8px; border-radius: 5px; color: var(--rxm-warning); font-size: 12px;
  background: color-mix(in srgb, currentColor 10%, transparent); white-space: pre-wrap; overflow-wrap: anywhere }
.rxm-root .rxm-messages [data-state=failed] { color: var(--rxm-bad) }

.rxm-grid { display: grid; gap: 14px; grid-template-columns: repeat(auto-fill, minmax(min(400px, 100%), 1fr)) }
.rxm-grid:not(:has(> :nth-child(3))) { grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)) }
.rxm-card { display: flex; flex-direction: column; gap: 4px; min-width: 0;
  padding: 10px 14px 12px; border: 1px solid var(--rxm-border); border-radius: 8px; background: var(--rxm-card) }
.rxm-unseen { content-visibility: auto }
.rxm-wide { grid-column: 1 / -1 }
.rxm-card-head { display: flex; align-items: start; gap: 2px; margin-right: -6px }
.rxm-root h3 { flex: 1; min-width: 0; font-size: 14px; font-weight: 600; overflow-wrap: anywhere }
.rxm-root .rxm-note { color: var(--rxm-muted); font-size: 11.5px; overflow-wrap: anywhere }
.rxm-root .rxm-alert { color: var(--rxm-bad); font-size: 11.5px; overflow-wrap: anywhere }
.rxm-root .rxm-bad { color: var(--rxm-bad); font-weight: 600 }
.rxm-caption { display: flex; flex-wrap: wrap; min-height: 24px; align-items: center; gap: 0 8px; font-size: 12px }
.rxm-caption b { margin-left: auto; font-weight: 600; overflow-wrap: anywhere }
.rxm-tools { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 8px; margin: 2px 0 4px }
.rxm-tools .rxm-note { margin-left: auto }

.rxm-plot { position: relative; height: 210px; overflow: hidden; border-radius: 4px }
.rxm-wide .rxm-plot { height: 400px }
.rxm-plot .uplot { position: absolute }
.rxm-plot .u-over { cursor: crosshair; touch-action: pan-y pinch-zoom }
.rxm-plot .u-select { background: color-mix(in srgb, var(--rxm-accent) 18%, transparent) }
.rxm-plot .u-hz :is(.u-cursor-x, .u-cursor-y) { border-color: var(--rxm-muted); opacity: .7 }
.rxm-chart { position: relative; margin-bottom: 4px }
.rxm-under-plot { display: flex; align-items: center; justify-content: space-between; gap: 8px; min-height: 24px }
.rxm-root .rxm-under-plot button { border-color: var(--rxm-border) }
.rxm-chart:has(.rxm-table) + p { margin-top: 8px }
.rxm-resting :is(dd, td + td) { color: var(--rxm-muted) }
.rxm-wide .rxm-chart .rxm-table { max-height: none }
.rxm-facts { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 2px 14px; font-size: 12px }
.rxm-facts dt { color: var(--rxm-muted); font-size: 11px }
.rxm-facts div { max-width: 100%; overflow-wrap: anywhere }

.rxm-table { max-height: 176px; overflow: auto }
:is(.rxm-list, .rxm-runs) .rxm-table { max-height: 300px }
.rxm-table + .rxm-table { margin-top: 8px; padding-top: 6px; border-top: 1px solid var(--rxm-border) }
.rxm-table table { width: 100%; margin: 0; border-collapse: collapse; color: inherit; font: inherit; font-size: 12px }
.rxm-table :is(th, td) { padding: 1.5px 2px 1.5px 10px; border: 0; font-weight: 400; text-align: right; white-space: nowrap }
.rxm-table :is(th, td):first-child { padding-left: 2px; text-align: left }
.rxm-table th { position: sticky; top: 0; z-index: 1; background: var(--rxm-card); color: var(--rxm-muted); font-size: 11px;
  white-space: normal }
.rxm-table .rxm-text { text-align: left; white-space: normal }
.rxm-table td:first-child { min-width: 84px; overflow-wrap: anywhere }
:is(.rxm-chart, .rxm-list) td:first-child { width: 100% }
:is(.rxm-chart, .rxm-list) th { white-space: nowrap }
.rxm-list td:first-child { min-width: 48px }
.rxm-runs :is(th, td) { padding-block: 3px }
.rxm-runs :is(th, td):not(.rxm-text) + .rxm-text { padding-left: 28px }
.rxm-runs td:first-child { min-width: 160px }
.rxm-param { display: inline-block; width: max-content; max-width: 260px; overflow-wrap: anywhere }
.rxm-whole { white-space: nowrap }
.rxm-table button { padding: 0; border: 0; color: inherit; font-size: inherit; text-align: inherit; white-space: inherit }
.rxm-table td button:hover { color: var(--rxm-accent); text-decoration: underline }
.rxm-table .rxm-chip { margin-left: 5px; padding: 0 5px; border: 1px solid var(--rxm-border) }
.rxm-table [aria-sort] { color: var(--rxm-text) }
.rxm-table [aria-sort=ascending] button:first-child::after { content: ' ↑' / '' }
.rxm-table [aria-sort=descending] button:first-child::after { content: ' ↓' / '' }
.rxm-table tbody tr:hover { background: var(--rxm-grid) }
.rxm-table .rxm-chosen { background: color-mix(in srgb, var(--rxm-accent) 12%, transparent) }
.rxm-swatch { display: inline-block; width: 16px; margin: 0 7px 3px 0; border-top: 2.5px solid }
.rxm-flag { display: block; min-width: 96px; color: var(--rxm-warning); font-size: 11px }
.rxm-flag[data-flag*=non-finite] { color: var(--rxm-bad) }
.rxm-range { position: relative; display: block; height: 6px; margin-bottom: 3px; color: var(--rxm-accent);
  background: linear-gradient(currentColor, currentColor) center / 100% 1px no-repeat }
.rxm-range span { position: absolute; inset: 0; border-radius: 2px; background: currentColor; opacity: .35 }
.rxm-range span + span { width: 2px; margin-left: -1px; opacity: 1 }
.rxm-flag[data-flag=changed] { color: var(--rxm-bad) }
.rxm-remark { display: block; color: var(--rxm-muted); font-size: 11px }
.rxm-remark:has(~ .rxm-bar) { display: inline }
.rxm-list { margin-bottom: 4px }
.rxm-card:not(.rxm-wide) :is(.rxm-list, .rxm-headline) { max-width: 760px }
:is(.rxm-card:only-child, .rxm-wide) .rxm-list .rxm-table:not(.rxm-stacked) { max-height: none }
.rxm-bar { display: block; height: 5px; margin: 1px 0 2px; border-radius: 0 2px 2px 0; background: var(--rxm-accent) }
.rxm-bar[data-side=reference] { margin-bottom: 0; background: var(--rxm-muted); opacity: .6 }

.rxm-headline { display: grid; gap: 8px; margin: 2px 0 8px; font-size: 12px; overflow-wrap: anywhere }
.rxm-root .rxm-verdict { font-size: 13px; font-weight: 600 }
.rxm-headline ul { display: grid; grid-template-columns: auto auto minmax(48px, 1fr) auto; align-items: center; gap: 9px 12px;
  margin: 0; padding: 0; list-style: none }
.rxm-headline li { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; align-items: center }
.rxm-headline li > :first-child { color: var(--rxm-muted) }
.rxm-headline b { font-size: 14px; font-weight: 600 }
.rxm-headline .rxm-values { display: flex; flex-wrap: wrap; align-items: start; gap: 4px 22px }
.rxm-headline .rxm-values li { display: flex; flex-direction: column; align-items: start; font-size: 11px }
.rxm-values b { font-size: 12px; font-weight: 400 }
.rxm-interval { position: relative; height: 14px; border-inline: 1px solid var(--rxm-border); color: var(--rxm-accent);
  background: linear-gradient(var(--rxm-border), var(--rxm-border)) center / 100% 1px no-repeat }
li:last-child > .rxm-interval::before, li:last-child > .rxm-interval::after { content: attr(data-from); position: absolute;
  top: 100%; left: -2px; color: var(--rxm-muted); font-size: 10px; white-space: nowrap }
li:last-child > .rxm-interval::after { content: attr(data-to); left: auto; right: -2px }
.rxm-headline ul:not(.rxm-values) { margin-bottom: 10px }
.rxm-interval > * { position: absolute; inset-block: 3px; background: currentColor }
.rxm-interval span { border-radius: 4px; opacity: .35 }
.rxm-interval em { inset-block: 1px; width: 2px; margin-left: -1px }
.rxm-interval i { inset-block: -3px; width: 1px; color: var(--rxm-muted) }

:is(.rxm-list, .rxm-runs) .rxm-table.rxm-stacked { max-height: 440px }
.rxm-stacked :is(table, thead, tbody) { display: block }
.rxm-stacked tr { display: flex; flex-wrap: wrap; gap: 0 14px; padding: 3px 0 }
.rxm-stacked tbody tr { border-top: 1px solid var(--rxm-grid) }
.rxm-root .rxm-stacked :is(th, td) { position: static; max-width: 100%; padding: 1px 0; text-align: left }
.rxm-stacked :is(th:not(:has(button)), td:empty) { display: none }
.rxm-stacked td:first-child { width: 100% }
.rxm-stacked td + td::before { content: attr(data-heading) ' '; color: var(--rxm-muted); font-size: 11px; font-weight: 400;
  white-space: normal }

@container rxm (max-width: 720px) {
  .rxm-header { flex-wrap: wrap; gap: 0 12px; padding-inline: 12px }
  .rxm-root h1 { flex-basis: auto }
  .rxm-headline ul { grid-template-columns: auto auto 1fr }
  .rxm-headline li > .rxm-note { grid-area: 2 / 1 / auto / 3 }
  .rxm-controls { position: static; padding-inline: 12px }
  .rxm-main { padding: 12px 10px }
  .rxm-root :is(button, select, input:not([type=checkbox]), .rxm-switch) { min-width: 30px !important; min-height: 30px }
  .rxm-switch [type=checkbox] { width: 18px; height: 18px }
  .rxm-card-head { align-items: center }
}`;

/** Styles the document or shadow tree that holds an element. A Content-Security-Policy allows such a sheet. */
export class Styles {
  private sheet: CSSStyleSheet | undefined;
  private scope: Document | ShadowRoot | undefined;

  /** Called again and again, as an element may be put in its place after it was mounted. */
  follow(element: Element): void {
    const scope = (element.isConnected ? element.getRootNode() : element.ownerDocument) as Document | ShadowRoot;
    if (scope === this.scope) return;
    this.remove();
    this.sheet = new (element.ownerDocument.defaultView ?? window).CSSStyleSheet();
    this.sheet.replaceSync(uplotStyles + STYLES + FINDING_STYLES + LAYER_STYLES + LONE_CHART_STYLES);
    this.scope = scope;
    scope.adoptedStyleSheets = [...scope.adoptedStyleSheets, this.sheet];
  }

  remove(): void {
    if (this.scope)
      this.scope.adoptedStyleSheets = this.scope.adoptedStyleSheets.filter((sheet) => sheet !== this.sheet);
  }
}
