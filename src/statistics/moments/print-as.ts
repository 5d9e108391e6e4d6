/** Makes Node's `console.log` show these fields, under the name of the object's class, in place of its private state. */
export function printAs(object: object, fields: () => object): void {
  const value = (): object => Object.setPrototypeOf({ ...fields() }, Object.getPrototypeOf(object) as object) as object;
  Object.defineProperty(object, Symbol.for('nodejs.util.inspect.custom'), { value });
}
