import { aListOfNames, isString, oneOf, type Rules } from '../../core/checks/index.js';

/** How to read a delimited table. Each is found from the content; set one where a message asks for it. */
export interface TableOptions {
  /** The names of the columns to read. Without a header, the columns are named `'0'`, `'1'` and so on. */
  readonly columns?: readonly string[];
  /** The character between cells. `' '` stands for any run of spaces and tabs. */
  readonly separator?: string;
  /** The decimal mark. The other one may then group thousands. */
  readonly decimal?: '.' | ',';
  /** The line that names the columns, counted from 1, or `false` if none does. */
  readonly header?: number | false;
  /** A label that `TextDecoder` knows, such as `'windows-1252'`. UTF-8 and text with a byte order mark need none. */
  readonly encoding?: string;
}

/** The options that users do not set. */
export interface TableReadingOptions extends TableOptions {
  /** For a reader that goes on past damage, and tells of it. */
  readonly onWarning?: (message: string) => void;
  /** Whether a row with no number may be data, as where text is read too. */
  readonly hasTextRows?: boolean;
}

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

export const tableRules: Rules<TableOptions> = {
  columns: aListOfNames,
  separator: {
    expected: 'one character other than a quote or a line end',
    hasType: isString,
    inRange: (value: string) => /^[^"\r\n\ufeff]$/.test(value),
  },
  decimal: /* @__PURE__ */ oneOf('.', ','),
  header: {
    expected: 'a line number from 1, or false',
    hasType: (value) => typeof value === 'number' || value === false,
    inRange: (value: number | false) => value === false || (Number.isSafeInteger(value) && value > 0),
    hint: (value) => (value === true ? 'for the first line use 1' : undefined),
  },
  encoding: { expected: "the name of an encoding, such as 'shift_jis'", hasType: isString, inRange: isEncoding },
};

/** How a message names an option, for the users of the functions and of the command alike. */
export const theOption = (name: keyof TableOptions | 'step'): string => `the option ${name} (--${name})`;
