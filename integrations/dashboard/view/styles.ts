import { uplotStyles } from '../generated/uplot.js';

const STYLES = `
.rxm-root { container: rxm / inline-size; display: flex; flex-direction: column; width: 100%;
  background: var(--rxm-back); color: var(--rxm-text); accent-color: var(--rxm-accent); text-align: left;
  font: 13px/1.45 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums }
.rxm-root * { box-sizing: border-box }
.rxm-root [hidden] { display: none !important }
.rxm-root :focus-visible { outline: 2px solid var(--rxm-accent); outline-offset: 1px }
.rxm-root :is(h1, h2, h3, p, ul) { margin: 0; padding: 0; font: inherit; color: inherit }
.rxm-root :is(button, select) { padding: 2px 7px; border: 1px solid transparent; border-radius: 5px; background: none;
  color: var(--rxm-muted); font: inherit; font-size: 12px; white-space: nowrap; cursor: pointer }
.rxm-root select { border-color: var(--rxm-border); background: var(--rxm-card); color: var(--rxm-text) }
.rxm-root button:hover { background: var(--rxm-grid); color: var(--rxm-text) }
.rxm-root button[aria-pressed=true] { border-color: currentColor; color: var(--rxm-accent) }
.rxm-root input { margin: 0; font: inherit; color: inherit }

.rxm-header { display: flex; align-items: center; gap: 12px; padding: 11px 18px;
  border-bottom: 1px solid var(--rxm-border); background: var(--rxm-card) }
.rxm-root h1 { flex: 1; min-width: 0; font-size: 16px; font-weight: 600; overflow-wrap: anywhere }
.rxm-body { flex: 1; display: grid; grid-template-columns: 244px minmax(0, 1fr) }
.rxm-side { border-right: 1px solid var(--rxm-border); background: var(--rxm-card) }
.rxm-panel { position: sticky; top: 0; display: grid; grid-template-columns: 100%; gap: 22px; max-height: 100vh;
  padding: 16px 18px; overflow-y: auto }
.rxm-root h2 { margin-bottom: 8px; color: var(--rxm-muted); font-size: 11px; font-weight: 600; letter-spacing: .05em;
  text-transform: uppercase }
.rxm-controls { display: flex; flex-wrap: wrap; gap: 10px 20px }
.rxm-controls input[type=search] { width: 100%; padding: 6px 10px; border: 1px solid var(--rxm-border);
  border-radius: 6px; background: var(--rxm-back) }
.rxm-slider { display: grid; grid-template-columns: 1fr auto; gap: 4px; width: 100% }
.rxm-slider input { grid-column: 1 / -1; width: 100% }
.rxm-switch { display: flex; align-items: center; gap: 8px; min-width: 0; cursor: pointer }
.rxm-switch input { flex: none; width: 14px; height: 14px }
.rxm-streams { display: grid; gap: 7px 20px; grid-template-columns: repeat(auto-fill, minmax(160px, 1fr)); list-style: none }
.rxm-stream { display: grid; grid-template-columns: minmax(0, 1fr) auto; align-content: start; align-items: center; gap: 0 8px }
.rxm-stream span { overflow-wrap: anywhere }
.rxm-root .rxm-message { grid-column: 1 / -1; max-height: 160px; margin-top: 5px; padding: 5px 8px; overflow: auto;
  border-radius: 5px; background: color-mix(in srgb, currentColor 10%, transparent); color: var(--rxm-bad);
  font-size: 12px; white-space: pre-wrap; overflow-wrap: anywhere }
.rxm-state { color: var(--rxm-muted); font-size: 11px; white-space: nowrap }
.rxm-state:is([data-state=live], [data-state=Connected]) { color: var(--rxm-good) }
.rxm-state:is([data-state=live], [data-state=Connected])::before { content: ''; display: inline-block; width: 6px;
  height: 6px; margin: 0 5px 1px 0; border-radius: 50%; background: currentColor }
.rxm-state[data-state=failed] { color: var(--rxm-bad); font-weight: 600 }
.rxm-state[data-state^=Reconnecting] { padding: 2px 9px; border-radius: 10px; background: var(--rxm-warning);
  color: var(--rxm-card); font-weight: 600 }

.rxm-main { display: grid; grid-template-columns: 100%; align-content: start; gap: 20px; padding: 16px 18px 24px }
.rxm-root .rxm-empty { padding: 64px 0; color: var(--rxm-muted); text-align: center }
.rxm-grid { display: grid; gap: 14px; grid-template-columns: repeat(auto-fill, minmax(min(350px, 100%), 1fr)) }
.rxm-grid:not(:has(> :nth-child(3))) { grid-template-columns: repeat(auto-fit, minmax(min(350px, 100%), 1fr)) }
.rxm-card { display: flex; flex-direction: column; gap: 4px; min-width: 0; padding: 10px 14px 12px;
  border: 1px solid var(--rxm-border); border-radius: 8px; background: var(--rxm-card) }
.rxm-card:nth-child(n + 25) { content-visibility: auto; contain-intrinsic-height: auto 300px }
.rxm-card.rxm-wide { grid-column: 1 / -1 }
.rxm-card-head { display: flex; align-items: start; gap: 2px; margin-right: -6px }
.rxm-root h3 { flex: 1; min-width: 0; font-size: 14px; font-weight: 600; overflow-wrap: anywhere }
.rxm-root .rxm-note { color: var(--rxm-muted); font-size: 11.5px }
.rxm-root .rxm-alert { color: var(--rxm-bad); font-size: 11.5px }
.rxm-root :is(.rxm-note, .rxm-alert):empty { display: none }
.rxm-caption { display: flex; min-height: 24px; align-items: center; justify-content: space-between; gap: 8px }

.rxm-plot { position: relative; height: 210px; overflow: hidden; border-radius: 4px }
.rxm-wide .rxm-plot { height: 400px }
.rxm-plot .uplot { position: absolute }
.rxm-plot .u-over { cursor: crosshair; touch-action: pan-y pinch-zoom }
.rxm-plot .u-select { background: color-mix(in srgb, var(--rxm-accent) 18%, transparent) }
.rxm-plot .u-hz .u-cursor-x { border-right: 1px solid var(--rxm-muted); opacity: .6 }
.rxm-dot { position: absolute; width: 9px; height: 9px; margin: -4.5px; border: 1.5px solid var(--rxm-card);
  border-radius: 50%; pointer-events: none }
.rxm-chart { position: relative }
.rxm-root .rxm-chart > button { position: absolute; top: 8px; right: 12px; border-color: var(--rxm-border);
  background: var(--rxm-card) }

.rxm-table { max-height: 186px; overflow: auto }
.rxm-features .rxm-table { max-height: none }
.rxm-table table { width: 100%; margin: 0; border-collapse: collapse; color: inherit; font: inherit; font-size: 12px }
.rxm-table :is(th, td) { padding: 1.5px 0 1.5px 12px; border: 0; font-weight: 400; text-align: right; white-space: nowrap }
.rxm-table th { position: sticky; top: 0; background: var(--rxm-card); color: var(--rxm-muted); font-size: 11px }
.rxm-table :is(th, td):first-child { width: 100%; padding-left: 0; text-align: left }
.rxm-table td:first-child { max-width: 0; overflow: hidden; text-overflow: ellipsis }
.rxm-table tbody tr:hover { background: var(--rxm-grid) }
.rxm-table .rxm-bad { color: var(--rxm-bad); font-weight: 600 }
.rxm-swatch { display: inline-block; width: 16px; margin: 0 7px 3px 0; border-top: 2.5px solid }
.rxm-flag { padding: 0 6px; border-radius: 8px; background: color-mix(in srgb, currentColor 13%, transparent);
  color: var(--rxm-warning); font-size: 11px }
.rxm-flag[data-flag=non-finite] { color: var(--rxm-bad) }
.rxm-index { display: inline-block; min-width: 20px }
.rxm-range { position: relative; display: inline-block; width: calc(100% - 24px); height: 9px;
  background: linear-gradient(currentColor, currentColor) center / 100% 1px no-repeat }
.rxm-range span { position: absolute; inset: 0; border-radius: 2px; background: currentColor; opacity: .35 }
.rxm-range span + span { width: 2px; margin-left: -1px; opacity: 1 }
.rxm-scale { height: 7px; margin: 4px 0 2px; border-radius: 4px }

@container rxm (max-width: 720px) {
  .rxm-body { grid-template: auto 1fr / 100% }
  .rxm-side { border-right: 0; border-bottom: 1px solid var(--rxm-border) }
  .rxm-panel { position: static; gap: 14px; max-height: none; padding: 12px 14px }
  .rxm-streams { max-height: 150px; overflow-y: auto }
  .rxm-main { padding: 12px 10px }
  .rxm-card-head button { padding: 5px 8px }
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
    this.sheet.replaceSync(uplotStyles + STYLES);
    this.scope = scope;
    scope.adoptedStyleSheets = [...scope.adoptedStyleSheets, this.sheet];
  }

  remove(): void {
    if (this.scope)
      this.scope.adoptedStyleSheets = this.scope.adoptedStyleSheets.filter((sheet) => sheet !== this.sheet);
  }
}
