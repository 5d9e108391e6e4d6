import { create, withAttributes } from '../dom.js';

/** Picks a row: 0 for all features together, otherwise 1 + the feature. */
export class FeatureChoice {
  readonly element = withAttributes(create('select'), { 'aria-label': 'Feature' });

  constructor(onChange: () => void) {
    this.element.addEventListener('change', onChange);
  }

  get row(): number {
    return Math.max(0, this.element.selectedIndex);
  }

  offer(rows: number): void {
    const { element } = this;
    element.hidden = rows <= 1;
    if (element.length > rows) element.length = rows;
    for (let row = element.length; row < rows; row++) {
      element.append(create('option', '', row === 0 ? 'All features' : `Feature ${row - 1}`));
    }
  }
}
