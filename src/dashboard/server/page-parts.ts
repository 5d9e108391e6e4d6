// What the served page and a report share.

/** Lets the dashboard fill the window. */
export const PAGE_STYLE = 'body { display: grid; grid-template-columns: 100%; min-height: 100vh; margin: 0 }';

/** The start of the document. The script sets the real title, as text. */
export const PAGE_HEAD = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>rxjs-metrics</title>`;

/** The page's icon, as SVG. */
export const ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#0072b2"/><path d="M3 4l3 6 2-2 2 3 3 1" fill="none" stroke="#fff" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"/></svg>';
