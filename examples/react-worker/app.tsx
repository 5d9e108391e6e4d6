// Three charts of a training that runs in a web worker: npx vite examples/react-worker
import { StrictMode, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Observable, share } from 'rxjs';
import { Chart } from './chart.js';
import type { Progress } from './worker.js';

/** The worker starts with the first chart, and is ended with the last. */
const training$ = new Observable<Progress>((subscriber) => {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }: MessageEvent<Progress>) => subscriber.next(data);
  worker.onerror = ({ message }) => subscriber.error(new Error(message ?? 'The worker could not be loaded'));
  return () => worker.terminate();
}).pipe(share());

const CHARTS = { Loss: 'loss', Accuracy: 'acc', 'Held-out points': 'confusion' };

function App() {
  const [isShown, setShown] = useState(true);
  return (
    <>
      <h1>Disc or ring?</h1>
      <p>
        <button onClick={() => setShown(!isShown)}>{isShown ? 'Close' : 'Train again'}</button>
      </p>
      <main>
        {isShown &&
          Object.entries(CHARTS).map(([caption, view]) => (
            <figure key={view} aria-label={caption}>
              <figcaption>{caption}</figcaption>
              <Chart stream={training$} view={view} />
            </figure>
          ))}
      </main>
    </>
  );
}

createRoot(document.getElementById('app')!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
