// The means of large tensors keep their state in WebAssembly memories, each of which reserves much address space.
import { setTimeout } from 'node:timers/promises';
import { Subject } from 'rxjs';
import { smoothedMean, windowedMean } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

const LARGE = 20_000;

let memories: WeakRef<ArrayBuffer>[] = [];
let refusals: number | undefined;
WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct(Memory, [descriptor]) {
    if (refusals !== undefined) throw new RangeError(`could not allocate memory, ${++refusals} times`);
    const memory = new Memory(descriptor);
    memories.push(new WeakRef(memory.buffer));
    return memory;
  },
});

async function liveMemories() {
  for (let round = 0; round < 3; round++) {
    await setTimeout(5);
    gc!();
  }
  await setTimeout(5);
  return memories.filter((memory) => memory.deref()).length;
}

function start(operator: any) {
  const source = new Subject();
  const run: any = { source };
  run.subscription = source.pipe(operator).subscribe({ next: (mean) => (run.mean = mean), error() {} });
  return run;
}

const filled = (length: number, value: number) => new Float32Array(length).fill(value);

// The workspace that all kernels share is made once, and stays.
test.before(() => start(windowedMean(2)).source.next(filled(200, 1)));
test.before.each(async () => {
  await liveMemories();
  memories = [];
  refusals = undefined;
});

// Of 2 and then 8.
const means: [string, (options?: object) => unknown, number][] = [
  ['windowedMean', (options) => windowedMean(2, options), 5],
  ['smoothedMean', (options) => smoothedMean(0.5, options), 6],
];

function assertGroupsRight([, mean, expected]: (typeof means)[number], groups: number, length: number) {
  const run = start(mean({ select: 'x', groupBy: ({ id }) => `${id}`, maxGroups: groups, emit: 'last' }));
  for (const value of [2, 8])
    for (let id = 0; id < groups; id++) run.source.next({ id, x: filled(length, id + value) });
  run.source.complete();
  for (let id = 0; id < groups; id++) assert.ok(run.mean[id].data.every((found) => found === id + expected));
}

for (const one of means) {
  const [name, mean] = one;

  test(`${name} frees its memory however it ends, though its subscription and last result are kept`, async () => {
    const runs = Array.from({ length: 3 }, () => start(mean({ reuseOutput: true })));
    for (const { source } of runs) source.next(filled(LARGE, 2));
    assert.is(await liveMemories(), 3);
    runs[0].source.complete();
    runs[1].source.error(new Error('ended'));
    runs[2].subscription.unsubscribe();
    assert.is(await liveMemories(), 0);
    for (const run of runs) assert.equal([run.subscription.closed, run.mean.data[LARGE - 1]], [true, 2]);
  });

  test(`${name} of 10,000 small groups takes no memory of WebAssembly`, () => {
    assertGroupsRight(one, 10_000, 128);
    assert.is(memories.length, 0);
  });

  test(`${name} of many large groups takes only a few, and can have them again once they are freed`, async () => {
    assertGroupsRight(one, 40, LARGE);
    assert.is(memories.length, 16);
    assert.is(await liveMemories(), 0);
    assertGroupsRight(one, 1, LARGE);
    assert.is(memories.length, 17);
  });
}

// It comes last, as a refusal is remembered.
test('the means are the same where no memory can be had, and do not ask again', () => {
  refusals = 0;
  for (const one of means) assertGroupsRight(one, 2, LARGE);
  assert.is(refusals, 1);
});

test.run();
