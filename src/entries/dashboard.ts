export { mountChart, type ChartOptions } from '../dashboard/mount-chart.js';
export { mountDashboard, type DashboardOptions } from '../dashboard/mount-dashboard.js';
export type { DashboardStreams, DashboardValue } from '../dashboard/recording/record-streams.js';
