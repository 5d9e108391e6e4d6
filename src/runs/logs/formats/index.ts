import type { Folder, LogFormat, RunFile } from '../log-format.js';
import { TextLog } from '../text-log.js';
import { dvcLive } from './dvclive.js';
import { huggingFace } from './hugging-face.js';
import { mlflow } from './mlflow.js';
import { mmEngine } from './mmengine.js';
import { recorded } from './recorded.js';
import { sacred } from './sacred.js';
import { tensorBoard } from './tensorboard.js';
import { wandb } from './wandb.js';

/** Tables, JSON and console text. */
const text: LogFormat = { matches: () => true, open: (reading) => new TextLog(reading) };

/** The first that matches a file, or finds a run in a folder, has it. Text matches any file. */
export const LOG_FORMATS: readonly LogFormat[] = [
  recorded,
  mlflow,
  wandb,
  tensorBoard,
  huggingFace,
  dvcLive,
  sacred,
  mmEngine,
  text,
];

/** If the folder is one run, its files in reading order. */
export function filesOfRun(folder: Folder): RunFile[] | undefined {
  for (const format of LOG_FORMATS) {
    const files = format.filesOfRun?.(folder);
    if (files) return files;
  }
  return undefined;
}

/** Whether a file or a subfolder is a part of the folder's run, and so is no run of its own. */
export const isPartOfRun = (folder: Folder, name: string): boolean =>
  LOG_FORMATS.some((format) => format.owns?.(folder, name));
