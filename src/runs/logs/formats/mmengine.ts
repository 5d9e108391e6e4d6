import type { Folder, LogFormat } from '../log-format.js';
import { TextLog } from '../text-log.js';

const DATA = 'vis_data';
const SCALARS = `${DATA}/scalars.json`;

const isRun = (folder: Folder): boolean => folder.folders.includes(DATA) && folder.changedAt(SCALARS) !== undefined;

/** A folder of MMEngine's. Its console text, and the other files of `vis_data`, repeat the scalars. */
export const mmEngine: LogFormat = {
  matches: (_head, role) => role === SCALARS,
  open: (reading) => new TextLog(reading),
  filesOfRun: (folder) => (isRun(folder) ? [{ name: SCALARS, role: SCALARS }] : undefined),
  owns: (folder, name) => (name === DATA || /^\d{8}_\d{6}\.log$/.test(name)) && isRun(folder),
};
