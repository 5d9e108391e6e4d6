import type { Finding, Problem } from '../../training/finding.js';
import { LayerRules } from '../../training/layers/layer-rules.js';
import type { LogEntry } from '../log-entry.js';
import { DIVERGENCE_ADVICE } from './diverged.js';
import { leadingLossOf } from './run-losses.js';

/** Follows the entries of one run, and finds the problems in its layers. */
export class LayerDiagnosis {
  private rules: LayerRules;
  private sightings: { readonly finding: Finding; readonly step: number }[] = [];
  /** The training loss that the rules go by: the first to be logged. */
  private leading: { readonly name: string; readonly phase: string | undefined } | undefined;
  private readonly knownNames = new Map<string | undefined, Set<string>>();

  constructor(private readonly ignored: readonly Problem[] = []) {
    this.rules = new LayerRules(ignored);
  }

  /** All so far, a cause before its effects. */
  get findings(): Finding[] {
    return this.sightings.map(({ finding }) => finding);
  }

  get mayYetExplainDivergence(): boolean {
    return this.rules.mayYetExplainDivergence;
  }

  /** Gives the findings that are new. */
  add({ step, phase, metrics, layers }: LogEntry): Finding[] {
    this.leading ??= this.findLeading(Object.keys(metrics), phase);
    const loss = this.leading && this.leading.phase === phase ? metrics[this.leading.name] : undefined;
    if (loss !== undefined && loss !== null) this.rules.addLoss(loss);
    if (!layers) return [];
    // The rules know nothing of what came before a cut.
    const isNew = ({ problem, layer }: Finding): boolean =>
      !this.findings.some((known) => known.problem === problem && known.layer === layer);
    const found = this.rules.add(step, layers).filter(isNew);
    for (const finding of found) this.sightings.push({ finding, step });
    return found;
  }

  /** The run has gone back: what was seen at `step` and after counts no more. */
  cutFrom(step: number): void {
    this.sightings = this.sightings.filter((sighting) => sighting.step < step);
    this.rules = new LayerRules(this.ignored);
  }

  private findLeading(names: readonly string[], phase: string | undefined): LayerDiagnosis['leading'] {
    const known = this.knownNames.get(phase) ?? new Set();
    // Reading a name takes far longer than recording its value.
    if (names.every((name) => known.has(name))) return undefined;
    for (const name of names) known.add(name);
    this.knownNames.set(phase, known);
    const name = leadingLossOf(names, phase);
    return name === undefined ? undefined : { name, phase };
  }
}

/** A finding in the curves, given the first one in the layers. That stands in place of "not learning". */
export function inLightOf(cause: Finding | undefined, finding: Finding): Finding[] {
  if (!cause) return [finding];
  if (finding.problem === 'not-learning') return [];
  const explanation = `It follows from ${cause.layer} (${cause.problem}).`;
  return [{ ...finding, message: finding.message.replace(DIVERGENCE_ADVICE, () => explanation) }];
}
