import { listNames, typeError } from '../../core/checks/index.js';
import type { Finding, Problem } from '../../training/finding.js';
import type { LogEntry } from '../log-entry.js';
import { curveFinding } from './curve-finding.js';
import type { Curve } from './curve.js';
import { inLightOf, LayerDiagnosis } from './layer-diagnosis.js';
import { curveFor, nameCurve, sortCurves, type NamedCurve, type Verdict } from './run-losses.js';

/** A cause comes before its effect, so a divergence leaves the layers this long to show one. */
const STEPS_TO_FIND_CAUSE = 40;

/** These say how often a metric is logged, and not on which data. */
const isInterval = (phase: string | undefined): boolean =>
  phase === undefined || phase === 'batch' || phase === 'epoch';

/** Follows the entries of one run, and gives each finding once, as soon as it is sure. */
export class Diagnosis {
  /** By phase and then by name; `null` for a metric that no rule reads. */
  private readonly curves = new Map<string | undefined, Map<string, Curve | null>>();
  private readonly named: NamedCurve[] = [];
  private losses = sortCurves([]);
  private readonly ofLayers: LayerDiagnosis;
  /** The problems of the curves. */
  private readonly found = new Set<Problem>();
  private hasHadLayers = false;

  constructor(private readonly ignored: readonly Problem[] = []) {
    this.ofLayers = new LayerDiagnosis(ignored);
  }

  add(entry: LogEntry): Finding[] {
    const { step, phase, metrics, layers } = entry;
    if (!this.curves.has(phase)) this.curves.set(phase, new Map());
    const curves = this.curves.get(phase)!;
    for (const name in metrics) if (!curves.has(name)) curves.set(name, this.createCurve(name, phase));

    let isDue = layers !== undefined;
    for (const name in metrics) {
      const curve = curves.get(name);
      const value = metrics[name];
      if (!curve || value === null || value === undefined) continue;
      if (curve.add(step, value)) isDue = true;
    }
    this.hasHadLayers ||= layers !== undefined;
    const ofLayers = this.ofLayers.add(entry);
    return isDue ? [...ofLayers, ...this.ofCurves('final', step)] : ofLayers;
  }

  /** Silence means a healthy run, so it must not also mean that there was nothing to read. */
  checkJudgedAny(): void {
    if (this.curves.size === 0 || this.hasHadLayers || this.named.some(({ role }) => role !== 'learning rate')) return;
    const names = new Set([...this.curves.values()].flatMap((curves) => [...curves.keys()]));
    throw typeError(
      `expected a metric named as a loss or an error, got ${names.size > 0 ? `only ${listNames([...names])}` : 'no metric'}; ` +
        'give the one that should fall as loss or val_loss',
    );
  }

  end(): Finding[] {
    return this.ofCurves('ended', Infinity);
  }

  private createCurve(name: string, phase: string | undefined): Curve | null {
    const curve = curveFor(name);
    if (!curve) return null;
    this.named.push(nameCurve(curve, isInterval(phase) ? name : `${phase}/${name}`));
    this.losses = sortCurves(this.named);
    return curve;
  }

  private ofCurves(verdict: Verdict, step: number): Finding[] {
    const { found } = this;
    const [cause] = this.ofLayers.findings;
    const finding = found.has('diverged') ? undefined : curveFinding(this.losses, verdict);
    if (!finding || found.has(finding.problem) || this.ignored.includes(finding.problem)) return [];
    if (finding.problem === 'not-learning' && (cause || found.size > 0)) return [];
    const awaitsCause = this.ofLayers.mayYetExplainDivergence && step < finding.step + STEPS_TO_FIND_CAUSE;
    if (finding.problem === 'diverged' && awaitsCause) return [];

    found.add(finding.problem);
    return inLightOf(cause, finding);
  }
}
