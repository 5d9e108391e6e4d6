// Runs and tables are shown to others, and often hold what someone logged in with.

const MASK = '***';

/** Words may be run together, as in `HFToken`, but a `monkey` is no key. All in a section `secrets` is one too. */
const SECRET_NAME =
  /((?<![a-z])key|(api|access|auth|secret|private)key|token|secret|passw(or)?d|authorization)s?[\W_\d]*$|(^|\/)(secrets|credentials|api_keys)\//i;
/** A tracker that keeps no types gives these as numbers, where a `max_tokens` really is one. */
const PASSWORD_NAME = /(secret|passw(or)?d|(api|access)[\W_]?key)[\W_]*$/i;
/** A password may hold a slash or an `@`, but the `@` in `https://host/model@main` follows none. */
const URL_CREDENTIALS = /(:\/\/)(?:[^\s/:]{0,999}:(?!\d+\/)\S{0,999}|[^\s/]{1,999})@/g;
/** Its token may hold anything, and an address with a slash too few is quoted in an error as if it were a file. */
const NATS_CREDENTIALS = /\b((?:nats|tls):\/{0,2})\S{1,999}@/gi;
/** The value of a header, and the signature that makes a URL of S3 or Azure a pass. */
const PASSES = /(\b(?:Bearer|Authorization: ?(?:Basic|Token)) |[?&](?:sig|[\w-]{0,20}signature)=)[^\s&"']+/gi;
/** What stands before a value in a command line: `--hub-token `, or `--hub-token",` in a list. */
const FLAG = /(--[\w.-]{1,80})(?: +(?=[^\s=-])|["'], ?(?=["'][^-]))/;
/** The same in a query, JSON, a printed dict or YAML: `token=`, `"token": `, or `token: `. `key: ` and `tokens: ` are prose. */
const FIELD = /([\w.-]{1,80})(?:\\?["'] ?: ?| ?= ?|(?<!(?<!\w)[kK]eys?|tokens|Authorization): )/;
const LABEL = /* @__PURE__ */ new RegExp(`(?<![\\w-])(?:${FLAG.source}|${FIELD.source})`, 'g');
const VALUE = /\\?"[^"]*"|'[^']*'|\[[^\]]*\]|[^\s&,;"'\])}]+/y;

/** Whether its last word is key, token, secret or password. */
export const isSecretName = (name: string): boolean => SECRET_NAME.test(name.replace(/([a-z])([A-Z])/g, '$1_$2'));

/** The text without the credentials of its URLs, and without the values that it gives under a secret's name. */
export function maskText(given: string): string {
  const text = given
    .replace(URL_CREDENTIALS, `$1${MASK}@`)
    .replace(NATS_CREDENTIALS, `$1${MASK}@`)
    .replace(PASSES, `$1${MASK}`);
  let masked = '';
  let copied = 0;
  for (const { 0: label, 1: flag, 2: name, index } of text.matchAll(LABEL)) {
    if (index < copied || !isSecretName(flag ?? name)) continue;
    const start = (VALUE.lastIndex = index + label.length);
    if (!VALUE.test(text)) continue;
    masked += text.slice(copied, start) + MASK;
    copied = VALUE.lastIndex;
  }
  return masked + text.slice(copied);
}

/** A value as it may be shown under this name. */
export function maskValue<Value>(name: string, value: Value): Value | string {
  if (typeof value === 'string') return value !== '' && isSecretName(name) ? MASK : maskText(value);
  return typeof value === 'number' && PASSWORD_NAME.test(name) ? MASK : value;
}

/** Masks text under a name whose last word is key, token, secret or password, and secrets within other text. */
export const maskParams = <Value>(params: Readonly<Record<string, Value>>): Record<string, Value | string> =>
  Object.fromEntries(Object.entries(params).map(([name, value]) => [name, maskValue(name, value)]));
