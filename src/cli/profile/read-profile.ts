import { formatError } from '../../core/checks/index.js';
import { snapshotEngine } from '../../core/engine/index.js';
import type { RowBlock, RowTableOptions } from '../../formats/tables/rows/index.js';
import type { OpenPart, TableRows } from '../../node/data/table-rows.js';
import { columnListReader, profileStatistic, type ColumnType, type Profile } from '../../statistics/index.js';
import { inputName } from '../input.js';
import { withTable } from '../table-input.js';

function startProfile({ table }: TableRows): { add(block: RowBlock): void; output(): Profile } {
  function typeOf(name: string): ColumnType | undefined {
    const reader = table.knownReader(name);
    return reader?.declared ?? (reader?.hasOtherCategories ? 'category' : undefined);
  }
  const engine = snapshotEngine({ ...profileStatistic(), reader: columnListReader(typeOf) }, { nonFinite: 'skip' });
  return { add: (block) => engine.addValue(block), output: () => engine.output() as Profile };
}

/** The profile of a table that has rows. Infinite values are left out, and counted as `skipped`. */
export function readProfile(parts: readonly OpenPart[], options: RowTableOptions): Promise<Profile> {
  return withTable(parts, options, async (rows) => {
    let profile = startProfile(rows);
    let count = 0;
    function add(block: RowBlock): void {
      profile.add(block);
      count += block.rows;
    }
    if (!(await rows.tryInOnePass(add))) {
      profile = startProfile(rows);
      for await (const block of rows.blocks()) add(block);
    }
    if (count === 0) throw formatError(`${inputName(parts[0].name)}: expected a table with rows, got none`);
    return profile.output();
  });
}
