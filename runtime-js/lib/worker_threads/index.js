// node:worker_threads. Most programs only ask which thread they are on, so the rest loads on first use.

import { load } from 'native:loader';
import {
  isMarkedAsUntransferable,
  markAsUncloneable,
  markAsUntransferable,
  takeParentEndpoint,
} from 'native:worker_threads';
import { defineLazy, defineLazyExports } from '../internal/lazy.js';
import {
  environmentData,
  hooksSignal,
  resourceLimits,
  SHARE_ENV,
  threadId,
  threadName,
  workerData,
} from './this-thread.js';

const workerThreads = {
  isInternalThread: hooksSignal !== undefined,
  isMainThread: threadId === 0,
  threadId,
  threadName,
  resourceLimits,
  workerData,
  SHARE_ENV,
  isMarkedAsUntransferable,
  markAsUncloneable,
  markAsUntransferable,
  getEnvironmentData: (key) => environmentData.get(key),
  setEnvironmentData(key, value) {
    if (value === undefined) environmentData.delete(key);
    else environmentData.set(key, value);
  },
};

defineLazy(workerThreads, 'parentPort', () =>
  threadId === 0 || hooksSignal ? null : new (load('worker_threads/port.js').Port)(takeParentEndpoint()),
);
defineLazyExports(workerThreads, 'worker_threads/messaging.js', [
  'BroadcastChannel',
  'MessageChannel',
  'MessagePort',
  'moveMessagePortToContext',
  'receiveMessageOnPort',
]);
defineLazyExports(workerThreads, 'worker_threads/locks.js', ['locks']);
defineLazyExports(workerThreads, 'worker_threads/thread-messages.js', ['postMessageToThread']);
defineLazyExports(workerThreads, 'worker_threads/worker.js', ['Worker']);

export default workerThreads;
