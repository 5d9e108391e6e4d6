// How often detectDrift alarms on seeded traffic.
import { tableAlarmRate, tableScenarios } from '../../test/support/table-traffic.js';
import { alarmRate, scenarios, WINDOW } from '../../test/support/traffic.js';
import { chosenRows, printTable, type Row } from '../harness.js';

const KINDS = ['moments', 'distribution'] as const;
const SIZE = { references: 100, windowsForEach: 20 };

const rates: Row[] = [];
for (const scenario of chosenRows(scenarios)) {
  const row: Row = { 'Live data': scenario.name };
  for (const kind of KINDS) row[`Against ${kind}`] = `${(100 * (await alarmRate(scenario, kind, SIZE))).toFixed(1)} %`;
  rates.push(row);
}
printTable(`Alarms of \`detectDrift\` in ${SIZE.references * SIZE.windowsForEach} windows of ${WINDOW} samples`, rates);

const TABLE_SIZE = { references: 25, windowsForEach: 20 };

const tableRates: Row[] = [];
for (const scenario of chosenRows(tableScenarios(2026))) {
  const rate = await tableAlarmRate(scenario, TABLE_SIZE);
  tableRates.push({ 'Reference and live data': scenario.name, Alarms: `${(100 * rate).toFixed(1)} %` });
}
printTable(
  `The same for tables and embeddings, in ${TABLE_SIZE.references * TABLE_SIZE.windowsForEach} windows`,
  tableRates,
);
