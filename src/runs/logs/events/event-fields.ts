// The numbers of the fields that are read, from TensorBoard's event, summary, tensor and hparams protos.
export const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5, sessionLog: 7 } as const;
export const SESSION_LOG = { status: 1 } as const;
export const SUMMARY = { value: 1 } as const;
export const VALUE = { tag: 1, simpleValue: 2, histogram: 5, tensor: 8, metadata: 9 } as const;
export const METADATA = { pluginData: 1, dataClass: 4 } as const;
export const PLUGIN_DATA = { pluginName: 1, content: 2 } as const;
export const HISTOGRAM = { min: 1, max: 2, limits: 6, counts: 7 } as const;
export const HPARAMS = { start: 3, end: 4 } as const;
export const SESSION_START = { params: 1 } as const;
export const SESSION_END = { status: 1 } as const;
export const MAP_ENTRY = { key: 1, value: 2 } as const;
export const PARAM_VALUE = { number: 2, text: 3, boolean: 4 } as const;
export const TENSOR = {
  dtype: 1,
  content: 4,
  float: 5,
  double: 6,
  int: 7,
  int64: 10,
  bool: 11,
  half: 13,
  uint32: 16,
  uint64: 17,
} as const;
