import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { alarmRate, scenarios, WINDOW, type Scenario } from '../support/traffic.js';

function testRate(scenario: Scenario, samples: number) {
  const [least, most] = scenario.alarms;
  // A rate near 1 % takes many windows to tell from 2 %.
  const size = { references: least === 0 ? 25 : 5, windowsForEach: 20, samples };
  for (const kind of ['moments', 'distribution'] as const) {
    test(`${scenario.name}: ${100 * least} to ${100 * most} % of windows of ${samples} alarm against ${kind}`, async () => {
      const rate = await alarmRate(scenario, kind, size);
      assert.ok(rate >= least && rate <= most, `${100 * rate} %`);
    });
  }
}

for (const scenario of scenarios) testRate(scenario, WINDOW);
for (const scenario of scenarios) if (/^No change.*weight/.test(scenario.name)) testRate(scenario, 100);

test.run();
