import type { Folder, LogFormat } from '../log-format.js';
import { TextLog } from '../text-log.js';

const TRAINER_STATE = 'trainer_state.json';

const isCheckpoint = (name: string): boolean => /^checkpoint-\d+$/.test(name);
const stepOf = (checkpoint: string): number => Number(checkpoint.slice('checkpoint-'.length));

/** Tables, JSON and console text. A run is one file, or the folder of a Hugging Face trainer. */
export const text: LogFormat = {
  matches: () => true,
  open: (reading) => new TextLog(reading),
  filesOfRun(folder) {
    const name = newestTrainerState(folder);
    return name === undefined ? undefined : [{ name, role: TRAINER_STATE }];
  },
  // Each checkpoint repeats the history of those before it, so together they are one run.
  owns: (_folder, name) => name === TRAINER_STATE || isCheckpoint(name),
};

function newestTrainerState(folder: Folder): string | undefined {
  const checkpoints = folder.folders.filter(isCheckpoint).sort((a, b) => stepOf(b) - stepOf(a));
  const last = checkpoints
    .map((name) => `${name}/${TRAINER_STATE}`)
    .find((name) => folder.changedAt(name) !== undefined);
  if (!folder.files.includes(TRAINER_STATE)) return last;
  // The state beside the checkpoints is written at the end of training, so a resumed run leaves it behind.
  const isResumed = last !== undefined && folder.changedAt(last)! > folder.changedAt(TRAINER_STATE)!;
  return isResumed ? last : TRAINER_STATE;
}
