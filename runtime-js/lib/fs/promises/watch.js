// `fsPromises.watch`

import { abortError, codedError } from '../../internal/errors.js';
import {
  validateBoolean,
  validateInteger,
  validateObject,
  validateOneOf,
} from '../../internal/validators.js';
import { watch as watchWithEvents } from '../watch.js';

export async function* watch(path, options = {}) {
  validateObject(options, 'options');
  const { persistent = true, maxQueue = 2048, overflow = 'ignore', signal } = options;
  validateBoolean(persistent, 'options.persistent');
  validateInteger(maxQueue, 'options.maxQueue');
  validateOneOf(overflow, 'options.overflow', ['ignore', 'error']);
  if (signal?.aborted) throw abortError(signal);

  const queue = [];
  let failure;
  let wake;
  const fail = (error) => {
    failure ??= error;
    wake?.();
  };
  const watcher = watchWithEvents(path, options, (eventType, filename) => {
    if (queue.length < maxQueue) queue.push({ __proto__: null, eventType, filename });
    else if (overflow === 'ignore') process.emitWarning('fs.watch maxQueue exceeded');
    else
      fail(
        codedError(Error, 'ERR_FS_WATCH_QUEUE_OVERFLOW', `fs.watch() queued more than ${maxQueue} events`),
      );
    wake?.();
  });
  watcher.on('error', fail).on('close', () => fail(abortError(signal)));
  try {
    while (failure === undefined) {
      if (queue.length > 0) yield queue.shift();
      else {
        await new Promise((resolve) => {
          wake = resolve;
        });
      }
    }
    throw failure;
  } finally {
    watcher.close();
  }
}
