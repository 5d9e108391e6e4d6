export type { Bytes } from '../src/formats/binary/bytes.js';
export { decodeTensor, type DecodeTensorOptions } from '../src/formats/tensors/decode-tensor.js';
export { encodeTensor } from '../src/formats/tensors/encode-tensor.js';
export { decodeStats } from '../src/formats/stats/decode-stats.js';
export type { Dl4jNormalizer } from '../src/formats/stats/dl4j.js';
export { encodeStats, type EncodeStatsOptions, type StatsFormat } from '../src/formats/stats/encode-stats.js';
export type { MeanAndStd } from '../src/formats/stats/pair.js';
export { toPrometheus, type PrometheusOptions } from '../src/formats/prometheus/to-prometheus.js';
