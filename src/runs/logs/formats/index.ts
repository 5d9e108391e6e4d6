import type { Folder, LogFormat, RunFile } from '../log-format.js';
import { mlflow } from './mlflow.js';
import { tensorBoard } from './tensorboard.js';
import { text } from './text.js';
import { wandb } from './wandb.js';

/** The first that matches a file, or finds a run in a folder, has it. Text matches any file. */
export const LOG_FORMATS: readonly LogFormat[] = [mlflow, wandb, tensorBoard, text];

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
