// The groups of a record are values of one quantity, and its keys otherwise are not, but the two look alike. A private
// field tells them apart: no comparison, loop or copy sees it, and unlike a WeakSet it leaves the collector no work.

class Given {
  constructor(record: object) {
    return record;
  }
}

class ByGroup extends Given {
  readonly #isByGroup = true;

  static has(record: object): boolean {
    return #isByGroup in record && record.#isByGroup;
  }
}

/** Once for each record. */
export const markByGroup = <Groups extends object>(record: Groups): Groups => new ByGroup(record) as object as Groups;

/** Whether this is the very record that an operator with `groupBy` gave. */
export const isByGroup = (record: object): boolean => ByGroup.has(record);
