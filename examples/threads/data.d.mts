export const BATCHES: number;
export const ROWS: number;
export function loadBatch(index: number): { data: Float32Array; shape: [rows: number, features: number] };
export function shardOf(rank: number, workers: number): number[];
