import type { Settings } from './context.js';
import { create, input, withAttributes } from './dom.js';

/** The inputs for the settings. Each changes `settings` and then calls `onChange`. */
export function createControls(settings: Settings, onChange: () => void): HTMLElement {
  function change(changes: Partial<Settings>): void {
    Object.assign(settings, changes);
    onChange();
  }
  function toggle(label: string, name: 'isLog' | 'averagesRuns'): HTMLElement {
    return create(
      'label',
      'switch',
      input({ type: 'checkbox' }, ({ checked }) => change({ [name]: checked })),
      label,
    );
  }

  const search = { type: 'search', placeholder: 'Filter by name', 'aria-label': 'Filter by name' };
  const filter = input(search, ({ value }) => change({ filter: value }));
  const shown = withAttributes(create('span', '', settings.smoothing.toFixed(2)), { 'aria-hidden': 'true' });
  const range = { type: 'range', min: '0', max: '0.99', step: '0.01', value: String(settings.smoothing) };
  const slider = input(range, ({ valueAsNumber }) => {
    shown.textContent = valueAsNumber.toFixed(2);
    change({ smoothing: valueAsNumber });
  });
  return create(
    'div',
    'controls',
    filter,
    create('label', 'slider', 'Smoothing', shown, slider),
    toggle('Log scale', 'isLog'),
    toggle('Mean of runs ± std', 'averagesRuns'),
  );
}
