import { InvalidArgumentError, Option, type Command } from 'commander';
import { flatValues, labelled, shapeOfValues } from '../../core/engine/index.js';
import { shapeText } from '../../core/tensor/index.js';
import { dataParts } from '../input.js';
import { warn } from '../messages.js';
import { addOutputFlags, newStamp, outputName, prepareOutput, tell, type OutputFlags } from '../stats-output.js';
import { addTableFlags, addThreadsFlag } from '../table-flags.js';
import { counted, listed, onAxes } from '../wording.js';
import { fitFiles, type Fit } from './fit-files.js';
import type { FitOptions } from './fitter.js';

export function addFit(program: Command): void {
  const command = program
    .command('fit')
    .description('compute the mean, std, min and max of each feature in data of any size')
    .argument(
      '<file...>',
      'CSV, Parquet, JSON, .npy, .npz or safetensors files with the same features, a folder of them, or - for standard input',
    )
    .action(fit);
  addOutputFlags(command);
  command
    .option(
      '--feature-axis <axes>',
      "an array's axes to keep, as 1 or 1,2, or none (default: the last, but images need it)",
      parseAxes,
    )
    .option('--key <name>', 'the array to read from an .npz or safetensors file')
    .option('--distribution', "keep each feature's whole distribution, for detectDrift and robustScaler")
    .addOption(
      new Option('--non-finite <rule>', 'for empty cells, NaN and Infinity')
        .choices(['skip', 'propagate'])
        .default('skip'),
    );
  addTableFlags(command);
  addThreadsFlag(command);
}

function parseAxes(text: string): number[] {
  if (text === 'none' || text === 'null') return [];
  if (/^-?\d+(,\s*-?\d+)*$/.test(text)) return text.split(',').map(Number);
  throw new InvalidArgumentError('Expected an axis such as 1 or -1, a list such as 1,2, or none.');
}

async function fit(paths: string[], flags: FitOptions & OutputFlags): Promise<void> {
  const parts = await dataParts(paths, flags.output);
  const write = await prepareOutput(flags);
  const fitted = await fitFiles(parts, flags);
  write(labelled(fitted.stats, {}, newStamp(flags)));
  report(fitted, flags);
  for (const message of fitted.warnings) warn(message);
}

function report({ stats, columns, ignored }: Fit, flags: FitOptions & OutputFlags): void {
  if (columns) tell(flags, `columns: ${listed(columns)}`);
  for (const contents of new Set(flags.columns ? [] : ignored.values())) {
    const names = [...ignored.keys()].filter((name) => ignored.get(name) === contents);
    tell(flags, `left out, as they hold ${contents}: ${listed(names)}`);
  }
  if (!flags.columns && ignored.size > 0) tell(flags, 'to describe every column, use rxjs-metrics profile');
  const shape = shapeOfValues(stats.counts);
  const features = shape.length > 1 ? `features ${shapeText(shape)}` : counted(shape[0] ?? 1, 'feature');
  const axes = columns || shape.length === 0 ? '' : ` ${onAxes(stats.featureAxis)}`;
  tell(flags, `${outputName(flags)}: ${counted(stats.count, 'sample')} of ${features}${axes}`);
  if (stats.skipped > 0) warn(`left out ${counted(stats.skipped, 'empty or non-finite value')}`);
  const field = stats.kind === 'moments' ? 'std' : 'max';
  const unusable = Array.from(flatValues(stats.kind === 'moments' ? stats.std : stats.max)).flatMap((value, at) =>
    Number.isFinite(value) ? [] : [columns?.[at] ?? `${at}`],
  );
  if (unusable.length > 0) warn(`no finite ${field} for ${counted(unusable.length, 'feature')}: ${listed(unusable)}`);
}
