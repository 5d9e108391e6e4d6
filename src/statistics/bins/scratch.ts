const KEPT_LENGTH = 2 ** 15;

/** Gives working memory for a length: the same each time, unless the length is too great to hold on to. */
export function scratch<Memory>(create: (length: number) => Memory): (length: number) => Memory {
  let kept: Memory | undefined;
  return (length) => (length > KEPT_LENGTH ? create(length) : (kept ??= create(KEPT_LENGTH)));
}
