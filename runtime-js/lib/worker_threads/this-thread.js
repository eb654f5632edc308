// What this thread was started with.

import { takeStartupData, threadIdentity } from 'native:worker_threads';

export const SHARE_ENV = Symbol.for('nodejs.worker_threads.SHARE_ENV');

export const [threadId, threadName] = threadIdentity();

/** Only the thread of module hooks has a `hooksSignal`. */
export const { workerData, environmentData, resourceLimits, stdinEndpoint, hooksSignal } =
  takeStartupData() ?? {
    workerData: null,
    environmentData: new Map(),
    resourceLimits: {},
  };
