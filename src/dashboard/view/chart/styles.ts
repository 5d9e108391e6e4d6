// Every box down to the plot is a column that gives way, so the plot takes the height that the text leaves it. In an
// element with no height of its own, it keeps its usual one.
export const LONE_CHART_STYLES = `
.rxm-root.rxm-alone { position: relative; height: 100%; min-width: 0; contain-intrinsic-inline-size: min(400px, 90vw);
  overflow: auto; background: none; font-family: inherit }
.rxm-alone, .rxm-alone div:has(.rxm-plot) { display: flex; flex: 1 1 auto; flex-direction: column; min-height: 0 }
.rxm-alone .rxm-plot { flex: 1 1 210px; height: auto; min-height: 60px; outline-offset: -2px }
.rxm-alone .rxm-plot ~ [aria-live] { flex: 0 2 auto; min-height: 42px; overflow: auto }
.rxm-alone .rxm-chart .rxm-table { max-height: none; overflow: visible }
.rxm-root .rxm-waiting { display: grid; flex: 1 1 210px; place-items: center; text-align: center }`;
