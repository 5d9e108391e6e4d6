import { flatValues, storedField, storedSetting, storedWeights, type Kind } from '../../core/engine/index.js';
import { sizeOf } from '../../core/tensor/index.js';
import { packBins, settleBins, unpackBins, withNoTail } from '../bins/index.js';
import { distributionStatistic } from './statistic.js';
import { aBinLimit, assemble, EMPTY, mapRows, sharedBinsOf } from './summary.js';
import type { Distribution } from './types.js';
import { distributionColumns } from './columns.js';

export const distributionKind: Kind<Distribution> = {
  name: 'distribution',
  columns: distributionColumns,
  statisticOf: ({ maxBins }) => distributionStatistic(maxBins, false),
  pack: (snapshot) => ({
    ...mapRows((name) => flatValues(snapshot[name])),
    maxBins: Float64Array.of(snapshot.maxBins),
    weighted: Float64Array.of(Number(snapshot.weighted)),
    ...packBins(sharedBinsOf(snapshot).map((bins) => settleBins(bins, 1))),
  }),

  unpack(fields, layout, skipped) {
    const features = sizeOf(layout.shape);
    const maxBins = storedSetting(fields, 'maxBins', aBinLimit);
    const rows = mapRows((name) => (EMPTY[name] === 0 ? storedWeights : storedField)(fields, name, features));
    const weighted = storedField(fields, 'weighted', 1)[0] !== 0;
    return assemble(rows, unpackBins(fields, features, maxBins, 1).map(withNoTail), layout, {
      maxBins,
      weighted,
      skipped,
    });
  },
};
