const NUMBER = /^[+-]?(\d+(\.\d+)?|\.\d+)(e[+-]?\d+)?/;

/** A number after `=` matches by its value: `lr=1e-5` chooses `lr=0.00001`, and `seed=1` does not choose seed 10. */
function hasWord(text: string, word: string): boolean {
  const name = word.slice(0, word.lastIndexOf('=') + 1);
  const value = word.slice(name.length);
  if (name === '' || NUMBER.exec(value)?.[0] !== value) return text.includes(word);
  const [, ...rests] = text.split(name);
  return rests.some((rest) => Number(NUMBER.exec(rest)?.[0]) === Number(value));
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
