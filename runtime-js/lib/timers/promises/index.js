import { load } from 'native:loader';
import { globalTimers as timers } from 'native:timers';
import { abortError, illegalConstructor, invalidThis } from '../../internal/errors.js';
import {
  validateAbortSignal,
  validateBoolean,
  validateNumber,
  validateObject,
} from '../../internal/validators.js';

const { clearImmediate, clearTimeout } = timers;

function readOptions(delay, options) {
  if (delay !== undefined) validateNumber(delay, 'delay');
  validateObject(options, 'options');
  const { signal, ref = true } = options;
  validateAbortSignal(signal);
  validateBoolean(ref, 'options.ref');
  if (signal?.aborted) throw abortError(signal);
  return { signal, ref };
}

/** Returns a function that stops listening. */
function whenAborted(signal, listener) {
  const subscription = load('events/helpers.js').addAbortListener(signal, listener);
  return () => subscription[Symbol.dispose]();
}

function wait(delay, options, start, cancel) {
  let stopListening;
  const promise = new Promise((resolve, reject) => {
    const { signal, ref } = readOptions(delay, options);
    const timer = start(resolve);
    if (!ref) timer.unref();
    if (!signal) return;
    stopListening = whenAborted(signal, () => {
      cancel(timer);
      reject(abortError(signal));
    });
  });
  return stopListening ? promise.finally(stopListening) : promise;
}

function setTimeout(delay, value, options = {}) {
  return wait(delay, options, (resolve) => timers.setTimeout(resolve, delay, value), clearTimeout);
}

function setImmediate(value, options = {}) {
  return wait(undefined, options, (resolve) => timers.setImmediate(resolve, value), clearImmediate);
}

async function* setInterval(delay, value, options = {}) {
  const { signal, ref } = readOptions(delay, options);
  let owed = 0;
  let wake;
  const timer = timers.setInterval(() => {
    owed += 1;
    wake?.();
  }, delay);
  if (!ref) timer.unref();
  const stopListening =
    signal &&
    whenAborted(signal, () => {
      clearTimeout(timer);
      wake?.();
    });
  try {
    while (!signal?.aborted) {
      if (owed === 0) {
        await new Promise((resolve) => {
          wake = resolve;
        });
      }
      for (; owed > 0; owed--) yield value;
    }
    throw abortError(signal);
  } finally {
    clearTimeout(timer);
    stopListening?.();
  }
}

class Scheduler {
  constructor() {
    throw illegalConstructor();
  }

  yield() {
    if (this !== scheduler) throw invalidThis('Scheduler');
    return setImmediate();
  }

  wait(delay, options) {
    if (this !== scheduler) throw invalidThis('Scheduler');
    return setTimeout(delay, undefined, options);
  }
}

const scheduler = Object.create(Scheduler.prototype);

export default { setTimeout, setImmediate, setInterval, scheduler };
