/** Whether all samples were 0 or 1. Between those bounds, only they reach a variance of mean · (1 − mean). */
export function areMarks(mean: number, variance: number, min: number, max: number): boolean {
  const isMark = (value: number): boolean => value === 0 || value === 1;
  return isMark(min) && isMark(max) && variance >= mean * (1 - mean) * (1 - 1e-9) - 1e-15;
}
