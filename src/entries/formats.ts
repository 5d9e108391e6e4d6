export type { Bytes } from '../formats/binary/bytes.js';
export { decodeTensor, type DecodeTensorOptions } from '../formats/arrays/decode-tensor.js';
export { encodeTensor } from '../formats/arrays/encode-tensor.js';
export { decodeStats } from '../formats/stats/decode-stats.js';
export type { Dl4jNormalizer } from '../formats/stats/dl4j.js';
export { encodeStats, type EncodeStatsOptions, type StatsFormat } from '../formats/stats/encode-stats.js';
export type { MeanAndStd } from '../formats/stats/pair.js';
export { toPrometheus, type PrometheusOptions } from '../formats/prometheus/to-prometheus.js';
