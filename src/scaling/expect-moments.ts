import { expectKind } from '../core/engine/index.js';
import type { Moments } from '../statistics/index.js';

const ADVICE = 'gather with scanMoments() or a plain fit, or scale by quantiles with robustScaler()';

export const expectMoments = (snapshot: unknown): Moments => expectKind<Moments>(snapshot, 'moments', ADVICE);
