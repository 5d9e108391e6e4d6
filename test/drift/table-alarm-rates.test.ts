import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { tableAlarmRate, tableScenarios } from '../support/table-traffic.js';

for (const scenario of tableScenarios(41)) {
  const [least, most] = scenario.alarms;
  // Embeddings take long to draw. The benchmark runs enough windows of them to tell 1 % from 2 %.
  const isFew = least > 0 || scenario.name.startsWith('Embeddings');
  const size = { references: isFew ? 1 : 10, windowsForEach: 20 };
  test(`${scenario.name}: ${100 * least} to ${100 * most} % of windows alarm`, async () => {
    const rate = await tableAlarmRate(scenario, size);
    assert.ok(rate >= least && rate <= most, `${100 * rate} %`);
  });
}

test.run();
