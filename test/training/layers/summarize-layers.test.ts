import { combineStats, parseStats, serializeStats, summarizeLayers } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertThrows, plain } from '../../support/assertions.js';

test('weights are pooled over a list of tensors, and activations are by unit', () => {
  const { dense } = summarizeLayers({
    dense: {
      weights: [
        [
          [1, 2],
          [3, 4],
        ],
        [5, 9],
      ],
      gradients: [],
      activations: [
        [0, 1],
        [0, 3],
      ],
      activation: 'relu',
    },
  });
  assert.equal(Object.keys(dense), ['weights', 'activations']);
  assertClose([dense.weights!.count, dense.weights!.mean, dense.weights!.variance], [6, 4, 40 / 6]);
  assert.equal(
    [plain(dense.activations!.mean), plain(dense.activations!.max)],
    [
      [0, 2],
      [0, 3],
    ],
  );
});

test('saturation is the share of outputs in the outer 5 % of the range', () => {
  const shareOf = (activation: string, outputs: number[]) =>
    summarizeLayers({ layer: { activations: [outputs], activation } }).layer.saturation?.mean;
  assert.is(shareOf('tanh', [-0.96, -0.94, 0, 0.96]), 0.5);
  assert.is(shareOf('hard_sigmoid', [0.02, 0.03, 0.5, 0.97]), 0.25);
  assert.is(shareOf('relu', [0, 9]), undefined);
});

test('featureAxis names the axis of the units', () => {
  const { conv } = summarizeLayers({
    conv: {
      activations: [
        [
          [1, 3],
          [10, 30],
        ],
      ],
      featureAxis: 1,
    },
  });
  assert.equal(plain(conv.activations!.mean), [2, 20]);
});

test("a layer's statistics are ordinary snapshots, which merge and are stored", () => {
  const [first, second] = [1, 3].map((value) => summarizeLayers({ a: { weights: [value], activations: [[value]] } }).a);
  const total: any = parseStats(serializeStats(combineStats(first, second)));
  assert.equal([total.weights.mean, plain(total.activations.std)], [2, [1]]);
});

test('what is not a layer of tensors is refused by name', () => {
  const failing = (layers: any) => () => summarizeLayers(layers);
  assertThrows(failing([]), 'TypeError', 'summarizeLayers', 'a record of layers');
  assertThrows(failing({ a: [1, 2] }), 'TypeError', '"a"', '{weights, gradients}');
  assertThrows(failing({ a: { grads: [1] } }), 'TypeError', '"grads"', 'gradients');
  assertThrows(failing({ a: { weights: 'w' } }), 'TypeError', 'weights', 'a tensor');
  assertThrows(failing({ a: { activations: [1, 2] } }), 'ShapeError', '"a"', 'activations', '[samples, 1]');
});

test.run();
