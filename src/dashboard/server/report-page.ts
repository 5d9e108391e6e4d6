import { createHash } from 'node:crypto';
import { thinHeatPanel } from '../statistics/density-panels.js';
import { Follower } from '../recording/follow.js';
import type { Recording } from '../recording/recording.js';
import type { Update } from '../recording/updates.js';
import { toWire } from '../recording/wire.js';
import { pageScript } from './generated/page-script.js';
import { ICON, PAGE_HEAD, PAGE_STYLE } from './page-parts.js';
import { shareOf, type Budget } from './report-budget.js';
import { reportLines } from './report-lines.js';

/** In bytes: the lines, with their names and their runs' summaries. */
const LINES = 8e6;
/** A column of a heat map takes 560 bytes, so these take 4 MB. */
const HEAT_COLUMNS: Budget = { total: 7000, fewest: 2 };
/** In bytes: the further rows of lists, and the cards of the features that can be chosen in them. */
const CHOICES = 4e6;

function updatesOf(recording: Recording): Update[] {
  const updates = [...new Follower(recording).changes()];
  const lineOf = reportLines(recording, updates, LINES);
  const mapLengths = updates
    .flatMap((update) => (update.type === 'snapshot' && update.picture?.panels) || [])
    .flatMap((panel) => (panel.type === 'heat' ? panel.steps.length : []));
  const mostColumns = shareOf(mapLengths, HEAT_COLUMNS);
  return updates.map((update) => {
    if (update.type === 'series') return lineOf(update);
    if (update.type !== 'snapshot' || update.picture === undefined) return update;
    const picture = recording.fullPictureOf(recording.statistics[update.id], CHOICES / recording.statistics.length);
    const panels = picture.panels.map((panel) => (panel.type === 'heat' ? thinHeatPanel(panel, mostColumns) : panel));
    return { ...update, picture: { ...picture, panels } };
  });
}

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The dashboard of a recording as one file, whose policy lets it run its own script and request nothing. */
export function reportPage(recording: Recording): string {
  // With no <, nothing in a name can end the element or open a comment in it.
  const data = toWire(updatesOf(recording)).replaceAll('<', '\\u003c');
  const policy = `default-src 'none'; script-src ${hashOf(pageScript)}; style-src ${hashOf(PAGE_STYLE)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return `${PAGE_HEAD}
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${PAGE_STYLE}</style>
<body><noscript>The report needs JavaScript.</noscript>
<script type="application/json" id="report">${data}</script>
<script>${pageScript}</script>
</body>
</html>
`;
}
