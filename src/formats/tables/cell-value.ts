export type DecimalMark = '.' | ',';

export type CellKind = 'number' | 'missing' | 'text';

const MISSING = /^(|na|n\/a|#n\/a|<na>|null|none|undefined|\?|-{1,2}|[–—])$/i;
// A spreadsheet's error is a computation that failed, which is what NaN stands for.
const NOT_A_NUMBER = /^([+-]?nan(\(ind\))?|#(div\/0|num|value|ref)!|#name\?)$/i;
const INFINITY = /^[+-]?(inf|infinity|∞)$/i;
// What Python prints for one number of PyTorch, TensorFlow, JAX or NumPy: tensor(0.5, device='cuda:0'), array([0.5]),
// tf.Tensor(0.5, shape=(), dtype=float32), and <tf.Tensor: shape=(), dtype=float32, numpy=0.5>.
const WRAPPED = /^(?:\w*tensor|tf\.Tensor|\w*array|np\.(?:float|u?int)\d+)\(\[* *([^,()[\] ]+) *\]*(?:, ?\w+=.*)?\)$/i;
const REPRESENTED = /^<(?:tf\.|Keras)?(?:Tensor|Variable)\b.*\b(?:numpy|value)=([^,()[\] ]+)>$/;
const LONGEST_NUMBER = 1100;

const NUMBER = {
  '.': /^([+-]?)(\d*|[1-9]\d{0,2}([,'’ ])\d{3}(?:\3\d{3})*)(?:\.(\d*))?(?:e([+-]?\d+)|( ?%))?$/i,
  ',': /^([+-]?)(\d*|[1-9]\d{0,2}([.'’ ])\d{3}(?:\3\d{3})*)(?:,(\d*))?(?:e([+-]?\d+)|( ?%))?$/i,
};

/** Whether a trimmed cell says that there is no value. `nan` is a value. */
export const isMissing = (cell: string): boolean => MISSING.test(cell);

/** The number that a trimmed cell spells with this decimal mark, if it spells one. */
export function cellValue(cell: string, mark: DecimalMark): number | undefined {
  if (cell.length > LONGEST_NUMBER) return undefined;
  // Full-width digits, no-break spaces and the typographic minus become ASCII.
  const text = cell.replace(/[\uff01-\uff5e\u00a0\u2009\u202f]/g, (wide) => wide.normalize('NFKC')).replace(/−/g, '-');
  const parts = NUMBER[mark].exec(text);
  if (parts) {
    const [, sign, whole, , fraction = '', exponent = '0', percent] = parts;
    if (whole === '' && fraction === '') return undefined;
    return Number(`${sign}0${whole.replace(/\D/g, '')}.${fraction}e${percent ? -2 : exponent}`);
  }
  if (NOT_A_NUMBER.test(text)) return NaN;
  if (INFINITY.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (/^(true|false)$/i.test(text)) return Number(text.length === 4);
  const wrapped = WRAPPED.exec(text) ?? REPRESENTED.exec(text);
  return wrapped ? cellValue(wrapped[1], '.') : undefined;
}

/** What a trimmed cell is, before the decimal mark is known. */
export function kindOf(cell: string): CellKind {
  if (/^-?\d+(\.\d+)?$/.test(cell)) return 'number';
  if (isMissing(cell)) return 'missing';
  return (cellValue(cell, '.') ?? cellValue(cell, ',')) === undefined ? 'text' : 'number';
}
