/** Whether lower or higher values of a metric are better. */
export type Mode = 'min' | 'max';

/** Matches any of the words where no letter stands beside it: `acc` in `val_acc1`, but not in `accumulation`. */
const anyWord = (words: string): RegExp => new RegExp(`(?<![a-z])(${words.replaceAll(' ', '|')})s?(?![a-z])`);

// These outweigh the others, as in `top1_error` and `fid_score`.
const LOWER_IS_BETTER = /* @__PURE__ */ anyWord('err error mse rmse mae mape nll perplexity ppl wer cer fid brier');
const HIGHER_IS_BETTER = /* @__PURE__ */ anyWord(
  'acc accuracy top\\d+ f1 fbeta precision recall sensitivity specificity auc auroc aucpr auprc ap map ar iou miou ' +
    'jaccard dice mcc matthews kappa r2 explained pearson pearsonr spearman spearmanr corr correlation ' +
    'bleu sacrebleu rouge rougel rougelsum meteor chrf em match ndcg mrr hit psnr ssim ' +
    'reward rew return score success win fitness likelihood elbo throughput fps',
);
const VALIDATION = /* @__PURE__ */ anyWord('val valid validation eval dev');

/** Whether a word of the name, in any case and also within camel case, is one of `words`. */
const hasWord = (name: string, words: RegExp): boolean =>
  words.test(name.toLowerCase()) || words.test(name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase());

/** Whether a metric of this name can diverge. */
export const isLoss = (name: string): boolean => /loss/i.test(name);

/** Whether the name is that of a loss, an error or a score. */
export const isMetricName = (name: string): boolean =>
  isLoss(name) || hasWord(name, LOWER_IS_BETTER) || defaultMode(name) === 'max';

/** `'max'` for names such as `val_acc`, `mAP50` and `ep_rew_mean`; `'min'` for losses, errors and all other names. */
export function defaultMode(metric: string): Mode {
  if (isLoss(metric) || hasWord(metric, LOWER_IS_BETTER)) return 'min';
  // Stable-Baselines3's monitor calls the reward `r`.
  return metric === 'r' || hasWord(metric, HIGHER_IS_BETTER) ? 'max' : 'min';
}

/**
 * The metric to rank by when none is chosen: a validation loss, or else a loss, a validation score, a score, or any.
 * Among equals the shortest name wins, which puts `val/loss` before `val/loss_box`.
 */
export function defaultMetric(metrics: readonly string[]): string | undefined {
  function preference(name: string): number {
    if (!isMetricName(name)) return 0;
    return (isLoss(name) ? 3 : 1) + Number(hasWord(name, VALIDATION));
  }
  return [...metrics].sort((a, b) => preference(b) - preference(a) || a.length - b.length || (a < b ? -1 : 1))[0];
}
