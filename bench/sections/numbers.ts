// Streams of numbers and records, beside a bare `map` and stdlib's moving mean.
import { printTable } from '../harness.js';
import { makeLivedIn } from '../workloads/lived-in.js';
import { raceNumbers } from '../workloads/numbers.js';

makeLivedIn();
printTable('Streams of numbers', await raceNumbers());
