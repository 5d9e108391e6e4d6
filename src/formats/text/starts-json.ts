/** Whether a file whose first line is this one is JSON. A title may start with a bracket too. */
export const startsJson = (text: string): boolean => /^\s*(\{\s*(["'}]|$)|\[\s*([{[\]]|-?[\d.]+,|$))/.test(text);
