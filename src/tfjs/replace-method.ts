/** Puts `replace(original)` in the place of one object's method, and gives the function that undoes that. */
export function replaceMethod<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  replace: (original: Owner[Name]) => Owner[Name],
): () => void {
  const own = Object.getOwnPropertyDescriptor(owner, name);
  owner[name] = replace((owner[name] as () => unknown).bind(owner) as Owner[Name]);
  return () => (own ? void Object.defineProperty(owner, name, own) : void delete owner[name]);
}
