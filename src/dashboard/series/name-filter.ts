const NUMERIC_SETTING = /=-?\d[\d.e-]*$/;
const MORE_OF_A_NUMBER = /^(\.?\d|e[+-]?\d)/;

/** A number after `=` is taken whole, or `seed=1` would also choose seeds 10 to 19. */
function hasWord(text: string, word: string): boolean {
  if (!NUMERIC_SETTING.test(word)) return text.includes(word);
  const [, ...rests] = text.split(word);
  return rests.some((rest) => !MORE_OF_A_NUMBER.test(rest));
}

/** A test that a text has every word of a filter, in any case. A comma sets off another choice: `conv1, conv2 bias`. */
export function nameFilter(filter: string): (text: string) => boolean {
  const choices = filter
    .toLowerCase()
    .split(',')
    .map((choice) => choice.split(/\s+/).filter(Boolean))
    .filter((words) => words.length > 0);
  if (choices.length === 0) return () => true;
  return (text) => choices.some((words) => words.every((word) => hasWord(text.toLowerCase(), word)));
}
