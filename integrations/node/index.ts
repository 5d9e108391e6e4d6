export { fileError, withinFile } from './file-error.js';
export { Input } from './input.js';
