export const LAYER_STYLES = `
.rxm-step { margin-left: auto }
.rxm-layers table { width: 100%; margin: 0; border-collapse: collapse; table-layout: fixed; color: inherit; font: inherit;
  font-size: 12px }
.rxm-layers :is(th, td) { padding: 3px 6px; border: 0; font-weight: 400; text-align: left; overflow-wrap: anywhere }
.rxm-layers thead th:first-child { width: 18% }
.rxm-layers thead th { font-weight: 600; vertical-align: top }
.rxm-layers thead .rxm-note { display: inline-block; font-weight: 400 }
.rxm-layers tr[data-failing=true] { background: color-mix(in srgb, var(--rxm-bad) 8%, transparent) }
.rxm-layers tr[data-failing=true] th { font-weight: 600 }
.rxm-layers [aria-current] { outline: 1.5px solid var(--rxm-accent); outline-offset: -1.5px }
.rxm-layers td { color: var(--rxm-accent); cursor: crosshair; touch-action: pan-y pinch-zoom }
.rxm-layers td div { display: flex; align-items: center; gap: 0 8px }
.rxm-layers td span { flex: none; width: 60px; color: var(--rxm-text); white-space: nowrap }
.rxm-layers [data-measure=inactive] span { width: 118px }
.rxm-layers td[data-failing=true], .rxm-layers td[data-failing=true] span { color: var(--rxm-bad); font-weight: 600 }
.rxm-strip { display: block; flex: 1 1 auto; width: 100%; min-width: 0; height: 26px; border-radius: 3px;
  background: color-mix(in srgb, var(--rxm-muted) 9%, transparent) }
.rxm-strip-values { fill: currentColor; opacity: .7 }
.rxm-strip-faults { fill: var(--rxm-bad); opacity: .3 }
.rxm-strip-cursor { stroke: var(--rxm-text); opacity: .6; vector-effect: non-scaling-stroke }

@container rxm (max-width: 720px) {
  .rxm-layers :is(table, thead, tbody) { display: block }
  .rxm-layers tr { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); padding-block: 2px }
  .rxm-layers :is(th, td) { padding: 1px 4px }
  .rxm-layers tbody th { grid-column: 1 / -1; font-weight: 600 }
  .rxm-layers thead th:first-child { display: none }
  .rxm-layers td div { display: block }
  .rxm-layers td span { font-size: 11px; white-space: normal }
}`;
