import { of } from 'rxjs';
import { readLog, writeLog, writeTensorBoard, type LogEntry, type ReadLogOptions } from 'rxjs-metrics/node';
import { typeOf } from './expect.js';

interface Progress {
  loss: number;
  accuracy?: number;
}
declare const progress: Progress;

const options: ReadLogOptions = { follow: true, decimal: ',', header: false, columns: ['loss'] };
typeOf(readLog('metrics.csv', options)).emits<LogEntry>();
typeOf(readLog(new URL('file:///runs')).pipe(writeLog('copy.jsonl'), writeTensorBoard('runs'))).emits<LogEntry>();
typeOf(of(progress).pipe(writeLog('log.jsonl'))).emits<Progress>();
typeOf(of(1, 2).pipe(writeTensorBoard('runs'))).emits<number>();

// @ts-expect-error Text cannot be logged.
of('done').pipe(writeLog('log.jsonl'));
// @ts-expect-error Nor can a field of text.
of({ loss: 'high' }).pipe(writeTensorBoard('runs'));
// @ts-expect-error There are two decimal marks.
readLog('metrics.csv', { decimal: ';' });
