import type { FileReading } from '../log-format.js';
import type { RunFacts } from '../run-details.js';

const FIELD = /^\s*"(global_step|max_steps|num_train_epochs|train_batch_size|logging_steps)": ?([\d.]+),?\s*$/;

/** What the state of Hugging Face's Trainer says beside its entries. */
export class TrainerState {
  private readonly fields: Record<string, number> = {};

  constructor(private readonly reading: FileReading) {}

  /** Call it with each line that is directly in the state's object. */
  add(text: string): void {
    const [, name, value] = FIELD.exec(text) ?? [];
    if (name) this.fields[name] = Number(value);
  }

  /** `lastStep` is that of the last entry. */
  end(lastStep: number | undefined): void {
    const { global_step: step, ...params } = this.fields;
    if (step === undefined) return;
    const reason = `it trained for ${step} steps and logged none; lower logging_steps, or set eval_strategy`;
    const facts: RunFacts = step >= params.max_steps ? { params, reason, status: 'finished' } : { params, reason };
    const { options, warn } = this.reading;
    options.onFacts?.(facts);
    if (lastStep === undefined || lastStep >= step || options.step !== undefined) return;
    warn(`it trained to step ${step}, but logged its last values at step ${lastStep}`);
  }
}
