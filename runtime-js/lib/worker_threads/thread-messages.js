// `postMessageToThread`. Each message carries a port, on which the other thread says how it went.

import { postToThread } from 'native:worker_threads';
import { codedError } from '../internal/errors.js';
import { validateNumber } from '../internal/validators.js';
import { MessageChannel } from './messaging.js';
import { threadId } from './this-thread.js';

const FAILURES = {
  ERRORED: 'The destination thread threw an error while processing the message',
  FAILED: 'The destination thread refused or failed to receive the message',
  SAME_THREAD: 'Cannot sent a message to the same thread',
  TIMEOUT: 'Sending a message to another thread timed out',
};

const failure = (kind) => codedError(Error, `ERR_WORKER_MESSAGING_${kind}`, FAILURES[kind]);

export async function postMessageToThread(destination, value, transferList, timeout) {
  if (typeof transferList === 'number' && timeout === undefined) {
    return postMessageToThread(destination, value, [], transferList);
  }
  if (timeout !== undefined) validateNumber(timeout, 'timeout', 0);
  if (destination === threadId) throw failure('SAME_THREAD');

  const { port1: answers, port2: reply } = new MessageChannel();
  let timer;
  try {
    postToThread(destination, { value, source: threadId, reply }, [reply, ...(transferList ?? [])]);
    const outcome = await new Promise((resolve) => {
      // A message that no thread takes is dropped, and its port with it.
      answers.on('message', resolve).on('close', () => resolve('FAILED'));
      if (timeout !== undefined) timer = setTimeout(resolve, timeout, 'TIMEOUT');
    });
    if (outcome in FAILURES) throw failure(outcome);
  } finally {
    clearTimeout(timer);
    answers.close();
  }
}

/** Called by the runtime with a message from another thread. */
export function deliver({ value, source, reply }) {
  try {
    reply.postMessage(process.emit('workerMessage', value, source) ? 'DELIVERED' : 'FAILED');
  } catch {
    reply.postMessage('ERRORED');
  }
  reply.close();
}
