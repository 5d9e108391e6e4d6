import type { SnapshotTable } from '../core/engine/index.js';
import { classificationColumns } from './classification/columns.js';
import { covarianceColumns } from './covariance/columns.js';
import { customColumns } from './custom/columns.js';
import { distributionColumns } from './distribution/columns.js';
import { histogramColumns } from './histogram/columns.js';
import { momentsColumns } from './moments/columns.js';
import { quantilesColumns } from './quantiles/columns.js';
import type { AnySnapshot } from './registry.js';
import { regressionColumns } from './regression/columns.js';

const COLUMNS = {
  moments: momentsColumns,
  quantiles: quantilesColumns,
  histogram: histogramColumns,
  covariance: covarianceColumns,
  distribution: distributionColumns,
  classification: classificationColumns,
  regression: regressionColumns,
  custom: customColumns,
};

export const columnsOf = (snapshot: AnySnapshot): SnapshotTable => COLUMNS[snapshot.kind](snapshot as never);
