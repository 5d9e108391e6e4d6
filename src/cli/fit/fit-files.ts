import { rangeError } from '../../core/checks/index.js';
import { withinFile } from '../../formats/files/file-error.js';
import { withInput, type InputFile } from '../../formats/files/input-file.js';
import { cannotCut, type TableBlock } from '../../formats/tables/index.js';
import type { OpenPart } from '../../node/data/table-rows.js';
import { inputName } from '../input.js';
import type { Job } from '../threads/job.js';
import { readInPieces, type ThreadOptions } from '../threads/read-in-pieces.js';
import { Total } from '../threads/total.js';
import { counted } from '../wording.js';
import { Fitter, type FitOptions, type Fitted } from './fitter.js';

export interface Fit {
  readonly stats: Fitted;
  /** The names of the features, if they came from tables. */
  readonly columns: readonly string[] | undefined;
  readonly ignored: TableBlock['ignored'];
  /** Of the columns that were chosen, which the top of the first table decides. */
  readonly warnings: readonly string[];
}

export const fitJob: Job<FitOptions, Fit | undefined> = {
  name: 'fit',
  async run(piece, options, onBytes) {
    const fitter = new Fitter(options);
    const warnings: string[] = [];
    let done = 0;
    for (const { name, input: given, slice } of piece) {
      const onWarning = (message: string): void => void warnings.push(`${name}: ${message}`);
      async function add(input: InputFile): Promise<void> {
        await fitter.add(input, { slice, onWarning, onBytes: (bytes) => onBytes?.(done + bytes) });
        done += input.size ?? input.position;
      }
      await withinFile(name, () => (given ? add(given) : withInput(name, add)));
    }
    const stats = fitter.output();
    return stats && { stats, columns: fitter.columns, ignored: fitter.ignored, warnings };
  },
};

const choiceOf = ({ stats, columns, ignored }: Fit): string =>
  JSON.stringify([columns, [...ignored.keys()], stats.featureAxis, stats.featureNames]);

/** The statistics of files that hold a finite number. */
export async function fitFiles(parts: readonly OpenPart[], options: FitOptions & ThreadOptions): Promise<Fit> {
  const fit = await readInPieces(parts, options, async (eachPiece) => {
    const total = new Total<Fitted>();
    let first: Fit | undefined;
    for await (const piece of eachPiece(fitJob, options)) {
      if (first && piece && choiceOf(piece) !== choiceOf(first)) throw cannotCut('other columns');
      first ??= piece;
      total.add(piece?.stats);
    }
    return first && { ...first, stats: total.output()! };
  });
  if (fit?.stats.count) return fit;
  const others = parts.length > 1 ? ` and ${counted(parts.length - 1, 'other file')}` : '';
  throw rangeError(`${inputName(parts[0].name)}${others}: expected at least one finite number, got none`);
}
