/** A test that a text has every word of a filter, in any case. A comma sets off another choice: `conv1, conv2 bias`. */
export function nameFilter(filter: string): (text: string) => boolean {
  const choices = filter
    .toLowerCase()
    .split(',')
    .map((choice) => choice.split(/\s+/).filter(Boolean))
    .filter((words) => words.length > 0);
  if (choices.length === 0) return () => true;
  return (text) => choices.some((words) => words.every((word) => text.toLowerCase().includes(word)));
}
