// The entry of a worker thread. An error ends the thread, and so reaches the pool.
import { on } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { labelsJob, scoresJob } from '../evaluate/jobs.js';
import { fitJob } from '../fit/fit-files.js';
import { profileJob } from '../profile/read-profile.js';
import { surveyJob } from '../table-survey.js';
import { takePieces, type Job, type Pass } from './job.js';

const JOBS: readonly Job<never, unknown>[] = [fitJob, surveyJob, profileJob, labelsJob, scoresJob];

for await (const [pass] of on(parentPort!, 'message') as AsyncIterable<[Pass<never>]>) {
  const job = JOBS.find(({ name }) => name === pass.job)!;
  for await (const outcome of takePieces(job, pass)) parentPort!.postMessage(outcome);
}
