import type { SnapshotTable } from '../../core/engine/index.js';
import type { CustomSnapshot } from './define.js';

/** The value may be any plain data, so each reader shows it as it would show that data alone. */
export const customColumns = ({ name, value }: CustomSnapshot): SnapshotTable => ({
  title: name,
  noun: 'feature',
  shape: [],
  isByFeature: true,
  columns: [{ name: 'name', values: [name] }],
  details: { value },
});
