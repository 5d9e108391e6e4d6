import type { Finding } from '../../../training/finding.js';
import type { MetricSource } from '../../recording/updates.js';
import type { ChosenFinding } from '../board.js';
import type { Model } from '../model.js';
import type { Settings } from '../settings.js';

/** Names a finding in a link. A run has each problem once in each place. */
export const findingKey = (run: string, { problem, layer, metric }: Finding): string =>
  [run, problem, layer ?? metric].join(' ');

/** Names the card of a run's layers. */
export const layersCardId = (run: string): string => `layers of ${run}`;

function cardOf(model: Model, run: string, { layer, metric }: Finding): Pick<ChosenFinding, 'card' | 'source'> {
  if (layer !== undefined) return { card: layersCardId(run) };
  const isIt = ({ stream, name, phase }: MetricSource): boolean =>
    stream === run && [name, `${phase}/${name}`, `${name} (${phase})`].includes(metric!);
  for (const [card, series] of model.metrics) {
    const source = series.find(({ of }) => isIt(of))?.of;
    if (source) return { card, source };
  }
  return {};
}

/** The finding that the settings name, while its run has it. */
export function chosenFinding(model: Model, settings: Settings): ChosenFinding | undefined {
  const key = settings.text('finding');
  if (key === undefined) return undefined;
  for (const { run, findings } of model.summaries.values()) {
    const finding = findings.find((one) => findingKey(run, one) === key);
    if (finding) return { ...finding, key, run, ...cardOf(model, run, finding) };
  }
  return undefined;
}
