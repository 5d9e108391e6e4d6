export * from './from-fit.js';
export * from './from-fit-dataset.js';
