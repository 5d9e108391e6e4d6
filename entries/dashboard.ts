export { mountDashboard, type DashboardOptions } from '../integrations/dashboard/mount-dashboard.js';
export type { DashboardStreams, DashboardValue } from '../integrations/dashboard/recording/record-streams.js';
