/** Two names that may be one as people type it: in another letter case or width, or with a full stop. */
export function findAlike(names: readonly string[]): [string, string] | undefined {
  const spellings = new Map<string, string>();
  for (const name of names) {
    const plain = name.normalize('NFKC').trim().toLowerCase().replace(/\.$/, '');
    if (spellings.has(plain)) return [spellings.get(plain)!, name];
    spellings.set(plain, name);
  }
  return undefined;
}
