// What a metric's name means. Ranking, early stopping and the check for divergence all read this one table.

/** Whether lower or higher values of a metric are better. */
export type Mode = 'min' | 'max';

/** Matches any of the words where no letter stands beside it: `acc` in `val_acc1`, but not in `accumulation`. */
const anyWord = (words: string): RegExp => new RegExp(`(?<![a-z])(${words.replaceAll(' ', '|')})s?(?![a-z])`, 'g');

/** A `'setting'` describes the training or another metric, and a `'resource'` is a time or a speed. */
type Role = 'setting' | 'loss' | 'error' | 'resource' | 'reward' | 'task score' | 'score';

interface Meaning {
  readonly role: Role;
  readonly direction?: Mode;
  readonly words: RegExp;
}

const meaning = (role: Role, direction: Mode | undefined, words: string): Meaning => ({
  role,
  direction,
  words: anyWord(words),
});

/** The first row that matches a name counts, so `top1_error` is an error, and `std_accuracy` is no accuracy. */
const MEANINGS: readonly Meaning[] = /* @__PURE__ */ (() => [
  meaning('score', 'max', 'explained_var(iance)?'),
  meaning('setting', undefined, 'std stdev stddev stderr sem (scale|scaler|weight|coef|coeff|var|variance|count)s?$'),
  // scikit-learn negates its losses, so that higher is always better. A `neg_loss` is that of negative samples.
  meaning('score', 'max', 'neg_(log_loss|brier|mean|median|root|max_error|negative|mse|rmse|mae)'),
  meaning('loss', 'min', '[a-z]*loss[a-z]* cost nll neg(ative)?_(log_)?(likelihood|elbo) [a-z]*cross_?entropy xent'),
  meaning('error', 'min', 'mse rmse mae msle rmsle perplexity ppl bpb bpc bpd'),
  meaning('task score', 'min', 'wer cer eer fid lpips'),
  meaning('score', 'min', 'err error merror mape smape brier ece regret'),
  meaning('resource', 'max', 'throughput fps per_sec(ond)?'),
  meaning('resource', 'min', 'time runtime duration latency'),
  meaning('reward', 'max', 'reward rew return ^r$'),
  meaning(
    'task score',
    'max',
    'fitness m_?ap ap m_?io_?u pq nds bleu sacrebleu rouge(_?l|_?lsum)? meteor chrf cider psnr',
  ),
  meaning('score', 'max', 'acc accuracy top_?\\d+ f1 fbeta f_?measure fscore auc auroc aucpr auprc rocauc prauc'),
  meaning('score', 'max', 'io_?u jaccard dice mcc matthews kappa r2 pearsonr? spearmanr? corr correlation ssim'),
  meaning('score', 'max', 'em exact_match ndcg mrr hit success win likelihood elbo score'),
  meaning('score', 'max', 'precision recall sensitivity specificity ar'),
])();

const VALIDATION = /* @__PURE__ */ anyWord('val valid validation eval evaluation dev');
const TEST = /* @__PURE__ */ anyWord('test testing');
const TRAINING = /* @__PURE__ */ anyWord('train training learn');
const RUNNING_BEST = /* @__PURE__ */ anyWord('best min max lowest highest');
const TOTAL = /* @__PURE__ */ anyWord('total overall');
const OF_EPOCH = /* @__PURE__ */ anyWord('epoch');
const OF_STEP = /* @__PURE__ */ anyWord('step batch iter iteration');
/** These say how or where a value was logged, and do not make it a part of another. */
const FILLERS = /* @__PURE__ */ anyWord('mean avg average ep episode episodic rollout chart metric env runner hparam');
const EVERYDAY = /* @__PURE__ */ anyWord('cost score return r win hit success map ap ar em error fitness');
/** What Ultralytics picks its best checkpoint by, with masks and poses before their boxes. */
const ULTRALYTICS = [/^metrics\/(mAP50-95|mAP_0\.5:0\.95|accuracy_top1)/, /^metrics\/mAP50-95\([MP]\)$/];

/** In lower case, with `_` for every separator and within camel case: `valLoss/Box` is `val_loss_box`. */
const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, '_')
    .replace(/^_|_$/g, '');

const has = (words: string, pattern: RegExp): boolean => words.search(pattern) >= 0;

const meaningOf = (words: string): Meaning | undefined => MEANINGS.find((row) => has(words, row.words));

/** `'min'` for names such as `val_loss`, `'max'` for `val_acc` or `neg_log_loss`, and `undefined` if it does not tell. */
export const directionOf = (name: string): Mode | undefined => meaningOf(wordsOf(name))?.direction;

/** Whether the name is that of a loss, an error or a score. */
export function isMetricName(name: string): boolean {
  const role = meaningOf(wordsOf(name))?.role;
  return role !== undefined && role !== 'setting' && role !== 'resource';
}

/** As `isMetricName`, but not for a word that a table of data may have too, such as `cost` or `score`. */
export const isTrainingMetric = (name: string): boolean =>
  isMetricName(wordsOf(name).replace(EVERYDAY, '')) || (isMetricName(name) && isHeldOut(name));

/** Whether a text, such as a file's stem or a cell, names nothing but the data that is trained or validated on. */
export function splitOf(text: string): 'training' | 'held out' | undefined {
  const isOnly = (split: RegExp): boolean => text !== '' && text.toLowerCase().replace(split, '') === '';
  if (isOnly(TRAINING)) return 'training';
  return isOnly(VALIDATION) || isOnly(TEST) ? 'held out' : undefined;
}

/** Whether a metric of this name can diverge: a loss or an unbounded error, but not its scale or its best so far. */
export function isLoss(name: string): boolean {
  const words = wordsOf(name);
  const role = meaningOf(words)?.role;
  return (role === 'loss' || role === 'error') && !has(words, RUNNING_BEST);
}

export const isReward = (name: string): boolean => meaningOf(wordsOf(name))?.role === 'reward';

export const isLearningRate = (name: string): boolean => /(^|_)(lr|learning_rate)/.test(wordsOf(name));

/** Whether the name says more than what is measured and on which data, as `val_box_loss` does beside `val_loss`. */
export function isPart(name: string): boolean {
  const words = wordsOf(name);
  if (has(words, TOTAL)) return false;
  const known = [meaningOf(words)?.words ?? FILLERS, VALIDATION, TEST, TRAINING, OF_EPOCH, OF_STEP, FILLERS];
  return /\p{L}/u.test(known.reduce((rest, pattern) => rest.replace(pattern, ''), words));
}

/** Whether the metric is measured on data that the model does not train on. */
export const isHeldOut = (name: string): boolean => [VALIDATION, TEST].some((split) => has(wordsOf(name), split));

/** Whether its steps may be other than the training's: Lightning counts validation batches, and tests at epoch 0. */
export const mayCountOwnSteps = (name: string): boolean =>
  name === 'epoch' || (isHeldOut(name) && has(wordsOf(name), OF_STEP));

/**
 * The metric that a trainer's users go by: of validation before that of training, a total before its parts, a reward
 * or a score before partial losses, and an epoch's value before a step's. `undefined` if there are only spreads,
 * scales, speeds and running bests. Of equals it is the first.
 */
export function defaultMetric(metrics: readonly string[]): string | undefined {
  const candidates = metrics.flatMap((name) => {
    const words = wordsOf(name);
    const found = meaningOf(words);
    const isAside = found?.role === 'setting' || found?.role === 'resource' || isLearningRate(name);
    return isAside || has(words, RUNNING_BEST) ? [] : [{ name, merits: meritsOf(name, words, found) }];
  });
  candidates.sort((a, b) => {
    const differing = a.merits.findIndex((merit, at) => merit !== b.merits[at]);
    return differing < 0 ? 0 : b.merits[differing] - a.merits[differing];
  });
  return candidates[0]?.name;
}

/** Higher is preferred, and each counts only among metrics that are equal in those before it. */
function meritsOf(name: string, words: string, found: Meaning | undefined): number[] {
  if (!found) return [-1, -name.length];
  const role = isPart(name) && (found.role === 'loss' || found.role === 'reward') ? 'part' : found.role;
  const isValidation = has(words, VALIDATION);
  // Nobody computes these on the training batches without saying so.
  const isHeldOutByNature = (role === 'reward' || role === 'task score') && !has(words, TRAINING);
  return [
    ULTRALYTICS.filter((pattern) => pattern.test(name)).length,
    isValidation || isHeldOutByNature ? 2 : Number(has(words, TEST)),
    // A reward model logs rewards too, and goes by its validation loss.
    Number(role === 'reward' && (isValidation || has(words, TRAINING))),
    Number(role === 'loss'),
    Number(role === 'reward'),
    Number(role !== 'part'),
    Number(has(words, TOTAL)),
    Number(has(words, OF_EPOCH)) - Number(has(words, OF_STEP)),
    -MEANINGS.indexOf(found),
    Number(isValidation),
    // Only console text has spaces, and its values are rounded.
    Number(!name.includes(' ')),
    -name.length,
  ];
}
