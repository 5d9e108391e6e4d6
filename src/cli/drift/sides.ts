// The two things that `drift` compares, each a table or a file of statistics, as statistics of one kind.
import { typeError } from '../../core/checks/index.js';
import { withinFile } from '../../formats/files/file-error.js';
import { InputFile } from '../../formats/files/input-file.js';
import { looksLikeStats, STATS_HEAD } from '../../formats/stats/decode-stats.js';
import { isCode, type RowOptions, type RowTableOptions } from '../../formats/tables/rows/index.js';
import { wholeFile } from '../../node/data/table-parts.js';
import type { OpenPart } from '../../node/data/table-rows.js';
import { readStats } from '../../node/stats/load-stats.js';
import type { AnySnapshot, AnyStats, ColumnType, Profile } from '../../statistics/index.js';
import { namedColumnsOf } from '../../statistics/profile/snapshot.js';
import { fitFiles } from '../fit/fit-files.js';
import { dataParts, inputName, isFolder } from '../input.js';
import { warn } from '../messages.js';
import { readProfile } from '../profile/read-profile.js';
import { listed } from '../wording.js';

interface Side {
  /** None for statistics. */
  readonly parts: readonly OpenPart[];
  readonly stored?: AnyStats;
}

const isProfile = (stats: AnyStats | undefined): stats is Profile => stats?.kind === 'profile';

/** The statistics of OLD and of NEW. */
export async function readSides(paths: readonly [string, string], options: RowOptions): Promise<AnyStats[]> {
  const inputs: InputFile[] = [];
  async function open(path: string): Promise<Side> {
    if (isFolder(path)) return { parts: await dataParts([path]) };
    return withinFile(inputName(path), async () => {
      const input = path === '-' ? InputFile.of(process.stdin) : await InputFile.open(path);
      inputs.push(input);
      if (looksLikeStats(await input.peek(STATS_HEAD))) return { parts: [], stored: await readStats(input) };
      // A file is opened again by each thread.
      return { parts: [{ ...wholeFile(inputName(path)), input: input.size === undefined ? input : undefined }] };
    });
  }

  try {
    const sides = [await open(paths[0]), await open(paths[1])];
    const other = sides.find(({ stored }) => stored && !isProfile(stored))?.stored;
    if (!other) return await readProfiles(sides, options);
    return await Promise.all(sides.map(({ stored, parts }) => stored ?? fitLike(other, parts, options)));
  } finally {
    for (const input of inputs) await input.close();
  }
}

async function readProfiles(sides: readonly Side[], given: RowOptions): Promise<Profile[]> {
  // A column may be on one side only.
  const options = { ...given, mayLackColumns: true };
  const profiles: Profile[] = [];
  for (const { stored, parts } of sides) profiles.push((stored as Profile) ?? (await readProfile(parts, options)));
  for (const [at, { stored, parts }] of sides.entries()) {
    const lent = stored ? undefined : typesToLend(profiles[1 - at], profiles[at]);
    if (lent)
      profiles[at] = await readProfile(parts, { ...options, ...lent, types: { ...lent.types, ...given.types } });
  }
  return profiles;
}

/** Zip codes are text in both tables if one has a leading zero, and a type that was declared holds for both. */
function typesToLend(lender: Profile, profile: Profile): Pick<RowTableOptions, 'types' | 'textColumns'> | undefined {
  const types: [string, ColumnType][] = [];
  const textColumns: string[] = [];
  const contents = new Map(namedColumnsOf(profile).map(({ name, content }) => [name, content]));
  for (const { name, content, declaredType, parts } of namedColumnsOf(lender)) {
    if (content !== 'category' || contents.get(name) !== 'number') continue;
    if (declaredType) types.push([name, declaredType]);
    else if (parts.categories!.categories.some((code) => isCode(String(code)))) textColumns.push(name);
  }
  return types.length + textColumns.length > 0 ? { types: Object.fromEntries(types), textColumns } : undefined;
}

/** What `fit` would give for a table, to set beside what it gave for another. */
async function fitLike(stored: AnyStats, parts: readonly OpenPart[], options: RowOptions): Promise<AnyStats> {
  const { kind, featureAxis } = stored as AnySnapshot;
  if (kind !== 'moments' && kind !== 'distribution' && kind !== 'quantiles') {
    const got = typeof kind === 'string' ? kind : 'a record of statistics';
    throw typeError(
      `expected a profile, moments or a distribution beside a table, got ${got}; save one with profile -o`,
    );
  }
  const distribution = kind !== 'moments';
  const { stats, ignored } = await fitFiles(parts, { ...options, featureAxis, nonFinite: 'skip', distribution });
  if (ignored.size > 0 && !options.columns) {
    warn(`only numbers are compared with ${kind}, and not ${listed([...ignored.keys()])}; use a file from profile -o`);
  }
  return stats;
}
