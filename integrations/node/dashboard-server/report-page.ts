import { createHash } from 'node:crypto';
import { Follower, type Recording, type Update } from '../../dashboard/index.js';
import { encode } from './encode.js';
import { pageScript } from './generated/page-script.js';
import { ICON, PAGE_HEAD, PAGE_STYLE } from './page-parts.js';

/** A bucket takes 150 bytes of the file, so these take 8 MB. */
const BUCKETS_IN_A_REPORT = 54_000;
const FEWEST_BUCKETS = 8;

/** The most buckets that a series may have. What short series leave over goes to the long ones. */
function shareOf(lengths: readonly number[]): number {
  let left = BUCKETS_IN_A_REPORT;
  for (const [index, length] of [...lengths].sort((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return Math.max(FEWEST_BUCKETS, share);
    left -= length;
  }
  return BUCKETS_IN_A_REPORT;
}

function updatesOf(recording: Recording): Update[] {
  const most = shareOf(recording.series.map(({ record }) => record.length));
  return Array.from(new Follower(recording).changes(), (update) => {
    if (update.type !== 'series') return update;
    return { ...update, buckets: recording.series[update.id].record.range([-Infinity, Infinity], most).buckets };
  });
}

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The dashboard of a recording as one file, whose policy lets it run its own script and request nothing. */
export function reportPage(recording: Recording): string {
  // With no <, nothing in a name can end the element or open a comment in it.
  const data = encode(updatesOf(recording)).replaceAll('<', '\\u003c');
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
