export * from './mix-bits.js';
