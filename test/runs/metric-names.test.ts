import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { defaultMetric, directionOf, isLoss } from '../../src/runs/metric-names.js';

const DIRECTIONS = {
  max:
    'val_acc valAccuracy acc1 top5 metrics/mAP50-95(B) eval_f1 AUROC mIoU rollout/ep_rew_mean r rougeL r2 fmeasure ' +
    'neg_log_loss neg_mean_squared_error mean_test_neg_root_mean_squared_error explained_variance success_rate ' +
    'log_likelihood best_val_acc samples_per_second acc_norm bbox/AP50 val_binary_accuracy',
  min:
    'loss valLOSS Logloss reward_loss top1_error val_mape eval/wer perplexity fid_score val_nll neg_loss error_rate ' +
    'neg_log_likelihood val_mean_absolute_error sparse_categorical_crossentropy best_val_loss latency val_RMSE',
  neither: 'foo value lr grad_norm grad_accumulation heatmap_size std_accuracy loss_scale reward_std kl_loss_weight',
};

test('directionOf follows the names that trainers use, and is undefined where a name does not tell', () => {
  for (const [direction, names] of Object.entries(DIRECTIONS)) {
    for (const name of names.split(' ')) assert.is(directionOf(name) ?? 'neither', direction, name);
  }
});

test('isLoss takes in losses and unbounded errors, but no scale, running best or negated loss', () => {
  for (const name of ['loss', 'Loss/train', 'val_nll', 'val_mse', 'ppl']) assert.is(isLoss(name), true, name);
  for (const name of ['loss_scale', 'best_val_loss', 'neg_log_loss', 'acc']) assert.is(isLoss(name), false, name);
});

/** The first of each list is the one that its users go by. */
const LOGS = {
  Keras: 'val_loss loss accuracy val_accuracy learning_rate',
  'Lightning on steps and epochs': 'val_loss_epoch val_loss_step train_loss_step train_loss_epoch hp_metric',
  'Lightning with a test': 'val_loss test_loss train_loss',
  'phases of fromFit': 'epoch/loss batch/loss',
  'Hugging Face': 'eval_loss loss train_loss eval_bleu eval_runtime grad_norm',
  'Hugging Face with no evaluation': 'loss train_loss total_flos train_samples_per_second',
  DPO: 'loss rewards/chosen rewards/margins',
  GRPO: 'reward loss reward_std kl',
  'a total and its parts': 'val_total_loss val_box_loss val_cls_loss',
  'a loss and its parts': 'val/loss val/loss_box val/ce_loss',
  'Ultralytics detection': 'metrics/mAP50-95(B) metrics/mAP50(B) metrics/precision(B) val/box_loss train/box_loss',
  'Ultralytics masks': 'metrics/mAP50-95(M) metrics/mAP50-95(B) val/seg_loss',
  'Ultralytics classification': 'metrics/accuracy_top1 metrics/accuracy_top5 val/loss',
  Detectron2: 'bbox/AP bbox/AP50 total_loss loss_cls fast_rcnn/cls_accuracy',
  MMSegmentation: 'mIoU aAcc loss decode.loss_ce decode.acc_seg',
  'Stable-Baselines3': 'rollout/ep_rew_mean train/loss train/value_loss train/explained_variance time/fps',
  'Stable-Baselines3 with evaluation': 'eval/mean_reward rollout/ep_rew_mean train/loss',
  RLlib: 'episode_reward_mean episode_reward_max episode_reward_min info/learner/total_loss',
  CleanRL: 'charts/episodic_return losses/value_loss charts/SPS',
  DeiT: 'test_loss train_loss test_acc1 train_lr',
  'a validation score and a training loss': 'val_acc train_loss train_acc',
  'a spread': 'mean_accuracy std_accuracy',
  'a scale': 'train_loss loss_scale',
  'a running best': 'val_acc best_val_acc best_val_loss',
  'a rate': 'value lr',
};

for (const [log, list] of Object.entries(LOGS)) {
  test(`defaultMetric of ${log} is ${list.split(' ')[0]}`, () => {
    const names = list.split(' ');
    assert.is(defaultMetric(names), names[0]);
    assert.is(defaultMetric([...names].reverse()), names[0]);
  });
}

test('defaultMetric is undefined where there are only settings and speeds', () => {
  assert.is(defaultMetric(['lr', 'loss_scale', 'fps', 'best_loss']), undefined);
});

test.run();
