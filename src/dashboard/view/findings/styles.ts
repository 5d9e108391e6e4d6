export const FINDING_STYLES = `
.rxm-badge { padding: 1px 7px; border-radius: 9px; color: var(--rxm-warning); font-size: 11.5px; font-weight: 600;
  background: color-mix(in srgb, currentColor 13%, transparent); white-space: nowrap }
.rxm-badge[data-fatal=true] { color: var(--rxm-bad) }
.rxm-root .rxm-findings { gap: 0; max-height: 236px; margin: 0; padding: 5px; overflow: auto; list-style: none }
.rxm-root .rxm-findings button { display: grid; grid-template-columns: 330px 1fr; gap: 2px 14px; width: 100%;
  padding: 5px 8px; color: var(--rxm-text); font-size: 12.5px; text-align: left; white-space: normal;
  overflow-wrap: anywhere; outline-offset: -2px }
.rxm-findings b { font-weight: 600 }
.rxm-root .rxm-findings [aria-pressed=true] { background: color-mix(in srgb, var(--rxm-accent) 12%, transparent) }
.rxm-root .rxm-table .rxm-finding { color: var(--rxm-warning); font-size: 11.5px; text-decoration: underline dotted }
.rxm-card[aria-current] { border-color: var(--rxm-accent); box-shadow: 0 0 0 1px var(--rxm-accent); outline: 0 }
.rxm-root .rxm-evidence { display: flex; align-items: start; gap: 8px; margin: 2px 0 4px; padding: 5px 4px 5px 9px;
  border-radius: 5px; background: color-mix(in srgb, var(--rxm-accent) 10%, transparent); font-size: 12px }
.rxm-evidence span { flex: 1; align-self: center; min-width: 0; overflow-wrap: anywhere }

@container rxm (max-width: 720px) {
  .rxm-root .rxm-findings { max-height: 340px }
  .rxm-root .rxm-findings button { grid-template-columns: 100% }
}`;
