const SPLITS = 'train|training|val|valid|validation|eval|test';
const PREFIXED = /* @__PURE__ */ new RegExp(`^(?<split>${SPLITS})[_/. -](?<base>.+)$`, 'is');
const SUFFIXED = /* @__PURE__ */ new RegExp(`^(?<base>.+)[_/. -](?<split>${SPLITS})$`, 'is');

/** Takes `val_loss`, `eval/loss` or `Loss/train` apart into the metric and whether it is measured on held-out data. */
export function metricForm(name: string): { base: string; isHeldOut: boolean } {
  const { base = name, split = 'train' } = (PREFIXED.exec(name) ?? SUFFIXED.exec(name))?.groups ?? {};
  return { base, isHeldOut: !/^train/i.test(split) };
}
