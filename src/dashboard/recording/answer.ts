import type { Choice } from '../statistics/panels.js';
import type { Span } from '../series/index.js';
import {
  checkOptions,
  checkValue,
  describe,
  isObject,
  numberRule,
  oneOf,
  rangeError,
} from '../../core/checks/index.js';
import type { Rule, Rules } from '../../core/checks/index.js';
import { MOST_BUCKETS_A_RANGE, MOST_POINTS_AN_ANSWER, MOST_RANGES, type Answer, type Question } from './questions.js';
import type { Recording } from './recording.js';

const isSpan = (span: unknown): span is Span =>
  Array.isArray(span) && span.length === 2 && span.every((end) => typeof end === 'number') && span[0] <= span[1];

const aSpan: Rule = { expected: 'two numbers in rising order', hasType: isSpan };
const aText: Rule = { expected: 'text', hasType: (value) => typeof value === 'string' };
const anIndex = /* @__PURE__ */ numberRule(
  'an integer of at least 0',
  (index) => Number.isInteger(index) && index >= 0,
);
const aType = /* @__PURE__ */ oneOf('ranges', 'points', 'picture');

const choiceRules: Rules<Choice> = {
  feature: aText,
  search: aText,
  sort: aText,
  whole: aText,
  start: anIndex,
  otherSearch: aText,
  otherStart: anIndex,
  span: aSpan,
};

function checkQuestion(question: unknown): asserts question is Question {
  const type = isObject(question) ? question.type : undefined;
  checkValue('type', type, aType);
  const rules: { [Type in Question['type']]: Rules<Question<Type>> } = {
    ranges: {
      type: aType,
      spans: {
        expected: `a list of at most ${MOST_RANGES} series with their spans`,
        hasType: (spans) => Array.isArray(spans) && spans.every((item) => Array.isArray(item) && isSpan(item[1])),
        inRange: (spans: unknown[]) => spans.length <= MOST_RANGES,
      },
      most: numberRule(`from 1 to ${MOST_BUCKETS_A_RANGE}`, (most) => most >= 1 && most <= MOST_BUCKETS_A_RANGE),
    },
    points: { type: aType, id: anIndex, span: aSpan, skip: anIndex },
    picture: { type: aType, id: anIndex, choice: { expected: 'an object', hasType: isObject } },
  };
  const own = rules[type as Question['type']];
  checkOptions(question, own, Object.keys(own));
  if (type === 'picture') checkOptions((question as Question<'picture'>).choice, choiceRules);
}

function itemOf<Item>(items: readonly Item[], id: number): Item {
  if (Number.isInteger(id) && id in items) return items[id];
  throw rangeError(`expected the id of something in this dashboard, got ${describe(id)}; reload the page`);
}

/** The question may come from outside. It names series by their ids, so it can reach nothing but the recording. */
export function answer(recording: Recording, question: unknown): Answer {
  checkQuestion(question);
  const { series, statistics } = recording;
  switch (question.type) {
    case 'ranges':
      return question.spans.map(([id, span]) => itemOf(series, id).record.range(span, question.most));
    case 'points':
      return itemOf(series, question.id).record.points(question.span, question.skip, MOST_POINTS_AN_ANSWER);
    case 'picture': {
      const picture = recording.pictureOf(itemOf(statistics, question.id), question.choice);
      if (picture) return picture;
      throw rangeError(`expected a statistic that has values, got one that its stream has dropped`);
    }
  }
}
