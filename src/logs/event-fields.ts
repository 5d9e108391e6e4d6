// The numbers of the fields that hold scalars, from TensorBoard's event.proto, summary.proto and tensor.proto.
export const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5 } as const;
export const SUMMARY = { value: 1 } as const;
export const VALUE = { tag: 1, simpleValue: 2, tensor: 8, metadata: 9 } as const;
export const METADATA = { pluginData: 1, dataClass: 4 } as const;
export const PLUGIN_DATA = { pluginName: 1 } as const;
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
