import type { Folder, LogFormat } from '../log-format.js';
import { trainingArguments } from '../params/training-arguments.js';
import { TextLog } from '../text-log.js';

const TRAINER_STATE = 'trainer_state.json';
const ARGUMENTS = 'training_args.bin';
/** What the example scripts save beside the state, which repeats the end of its history. */
const RESULTS = /^(all|train|eval)_results\.json$/;

const isCheckpoint = (name: string): boolean => /^checkpoint-\d+$/.test(name);
const stepOf = (checkpoint: string): number => Number(checkpoint.slice('checkpoint-'.length));

/** The folder of Hugging Face's Trainer. Each checkpoint repeats the history of those before it, so all are one run. */
export const huggingFace: LogFormat = {
  matches: (_head, role) => role === TRAINER_STATE,
  open: (reading) => new TextLog(reading),
  holdsFacts: true,
  filesOfRun(folder) {
    const place = placeOfState(folder);
    return place === undefined ? undefined : [{ name: place + TRAINER_STATE, role: TRAINER_STATE }];
  },
  owns: (folder, name) =>
    name === TRAINER_STATE || isCheckpoint(name) || (RESULTS.test(name) && placeOfState(folder) !== undefined),
  factsIn(folder) {
    const bytes = folder.bytesOf((placeOfState(folder) ?? '') + ARGUMENTS) ?? folder.bytesOf(ARGUMENTS);
    return bytes && trainingArguments(bytes);
  },
};

/**
 * Where the state of the newest training is: `''` or `'checkpoint-N/'`. A folder may have been used for a longer one
 * before, so the time counts and not the step. In a copy the times are in any order, so the newest state gives way to
 * one that goes on from it.
 */
function placeOfState(folder: Folder): string | undefined {
  const checkpoints = folder.folders.filter(isCheckpoint).sort((a, b) => stepOf(b) - stepOf(a));
  const states = [...(folder.files.includes(TRAINER_STATE) ? [''] : []), ...checkpoints.map((name) => `${name}/`)]
    .map((place) => ({ place, time: folder.changedAt(place + TRAINER_STATE) }))
    .filter(({ time }) => time !== undefined);
  if (states.length === 0) return undefined;
  const newest = states.reduce((found, state) => (state.time! > found.time! ? state : found));
  if (newest === states[0]) return newest.place;
  const history = historyAt(folder, newest.place);
  return states.find((state) => state === newest || historyAt(folder, state.place).startsWith(history))!.place;
}

/** The text of a state's entries, without spaces. */
function historyAt(folder: Folder, place: string): string {
  const text = new TextDecoder().decode(folder.bytesOf(place + TRAINER_STATE)).replace(/\s+/g, '');
  const start = text.indexOf('"log_history":[');
  return start < 0 ? '' : text.slice(start, text.indexOf('}]', start) + 1 || undefined);
}
