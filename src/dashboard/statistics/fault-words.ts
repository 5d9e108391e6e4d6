// Faults as they are written on the cards.
import { countOf, formatStep } from '../series/format.js';
import { formatAlong, placeAlong } from '../series/time-of-day.js';
import type { Focus } from './dashboard-table.js';
import type { Fault, Panel } from './panels.js';
import type { Kept } from './statistic-history.js';

/** Stored statistics have no step to name. */
const when = (words: string, step: number): string => (Number.isNaN(step) ? '' : `${words} ${formatStep(step)}`);

/** Such as "constant from step 3". */
export function describeFault({ kind, step, cause, lastStep }: Fault, stepName: string): string {
  const start = Number.isNaN(step) ? '' : ` from ${placeAlong(stepName, step)}`;
  const ending = lastStep === undefined || Number.isNaN(lastStep) ? '' : `, last at ${formatAlong(stepName, lastStep)}`;
  return `${kind}${start}${ending}${cause ? `: ${cause}` : ''}`;
}

const andMore = (label: string, count: number): string =>
  count > 1 ? `${label} and ${formatStep(count - 1)} more` : label;

function describeFirst({ latest, faults }: Kept, { labelOf }: Focus, stepName: string): string | undefined {
  const { remembered } = faults;
  if (remembered.length === 0) return undefined;
  const { step, cause } = faults.of(remembered[0])!;
  const at = `${when(` at ${stepName}`, step)}${cause ? ` (${cause})` : ''}`;
  const isDrift = cause !== undefined;
  if (latest.features === 1)
    return at === '' ? 'Has non-finite values' : `First ${isDrift ? 'alarm' : 'non-finite value'}${at}`;
  const alike = remembered.filter((feature) => Object.is(faults.of(feature)!.step, step));
  const affected = `${countOf(remembered.length, latest.noun)} ${isDrift ? 'drifted' : 'had non-finite values'}`;
  const first = andMore(labelOf(remembered[0]), alike.length);
  return at === '' ? `${affected}: ${first}` : `${affected}: first ${first},${at}`;
}

/** Names the first feature that went bad in each way, however far down the list it is. */
export function describeFaults(kept: Kept, focus: Focus, stepName: string): Pick<Panel, 'note' | 'alert'> {
  const { faults, latest } = kept;
  const byKind = new Map<Fault['kind'], number[]>();
  for (const feature of faults.others) {
    const { kind } = faults.of(feature)!;
    (byKind.get(kind) ?? byKind.set(kind, []).get(kind)!).push(feature);
  }
  const notes = Array.from(byKind, ([kind, [first, ...more]]) => {
    const fault = faults.of(first)!;
    if (latest.features === 1) return `Values ${describeFault(fault, stepName)}`;
    const named = `${more.length > 0 ? 'first ' : ''}${focus.labelOf(first)}${when(`, from ${stepName}`, fault.step)}`;
    return `${formatStep(more.length + 1)} ${kind}: ${named}`;
  });
  const alarm = faults.alarm && `${faults.alarm.text}${when(`: first at ${stepName}`, faults.alarm.step)}`;
  const alerts = [alarm, describeFirst(kept, focus, stepName)].filter(Boolean);
  return { note: notes.join(' · ') || undefined, alert: alerts.join(' · ') || undefined };
}
