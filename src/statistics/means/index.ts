export * from './channels.js';
export * from './mean-summarizer.js';
export * from './number-window.js';
export * from './running-mean.js';
