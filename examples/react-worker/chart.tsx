import { useEffect, useRef } from 'react';
import type { Observable } from 'rxjs';
import { mountChart, type DashboardValue } from 'rxjs-metrics/dashboard';

/** Give it the same `stream` at each render, or the chart starts again. */
export function Chart({ stream, view }: { stream: Observable<DashboardValue>; view?: string }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const subscription = mountChart(element.current!, stream, { view });
    return () => subscription.unsubscribe();
  }, [stream, view]);
  return <div ref={element} className="chart" />;
}
