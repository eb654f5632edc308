// A transferred stream stays where it is, piped through a channel to a new stream on the other side.
// The reading end asks for each chunk, so backpressure crosses too.

import {
  closePort,
  createChannel,
  openPort,
  postOnPort,
  setPortReceiving,
  setPortRef,
} from 'native:worker_threads';
import { threadId } from '../../worker_threads/this-thread.js';
import { dataCloneError } from '../../worker_threads/transfer-list.js';
import { ReadableStream } from './readable.js';
import { TransformStream } from './transform.js';
import { WritableStream } from './writable.js';

const ignore = () => {};

/** Opens one end. `onSignal` gets the kind and value of each signal, and an error if the other end vanishes. */
function connect(endpoint, onSignal) {
  const port = openPort(endpoint, (type, signal) => {
    setPortRef(port, false);
    if (type === 'message') onSignal(...signal);
    else onSignal('error', signal ?? new Error('The other end of the transferred stream has gone'));
  });
  setPortReceiving(port, true);
  return port;
}

function finish(port, kind, reason) {
  try {
    postOnPort(port, [kind, reason]);
  } catch (uncloneable) {
    postOnPort(port, [kind, uncloneable]);
  }
  closePort(port);
}

/** @param {boolean} keepsAlive Whether waiting for the other end keeps this thread running. */
function readingEnd(endpoint, keepsAlive) {
  let controller;
  let isOpen = true;
  const port = connect(endpoint, (kind, value) => {
    if (!isOpen) return;
    isOpen = kind === 'chunk';
    if (isOpen) controller.enqueue(value);
    else if (kind === 'end') controller.close();
    else controller.error(value);
  });
  const source = {
    start(given) {
      controller = given;
    },
    pull() {
      setPortRef(port, keepsAlive);
      postOnPort(port, ['pull']);
    },
    cancel(reason) {
      isOpen = false;
      finish(port, 'error', reason);
    },
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}

function writingEnd(endpoint, keepsAlive) {
  let controller;
  let demand = Promise.withResolvers();
  const port = connect(endpoint, (kind, reason) => {
    if (kind === 'error') controller.error(reason);
    demand.resolve();
  });
  return new WritableStream({
    start(given) {
      controller = given;
    },
    async write(chunk) {
      setPortRef(port, keepsAlive);
      await demand.promise;
      setPortRef(port, false);
      demand = Promise.withResolvers();
      try {
        postOnPort(port, ['chunk', chunk]);
      } catch (error) {
        finish(port, 'error', error);
        throw error;
      }
    },
    close: () => finish(port, 'end'),
    abort: (reason) => finish(port, 'error', reason),
  });
}

/** A worker must stay to serve a stream that it has given away. The main thread stays for its workers anyway. */
const servesFromWorker = threadId !== 0;

function sendBy(pipe) {
  const [near, far] = createChannel();
  pipe(near).catch(ignore);
  return far;
}

const readable = {
  send: (stream) => sendBy((near) => stream.pipeTo(writingEnd(near, servesFromWorker))),
  receive: (endpoint) => readingEnd(endpoint, true),
};

const writable = {
  send: (stream) => sendBy((near) => readingEnd(near, servesFromWorker).pipeTo(stream)),
  receive: (endpoint) => writingEnd(endpoint, true),
};

export const MOVES = {
  ReadableStream: readable,
  WritableStream: writable,
  TransformStream: {
    send: (stream) => [readable.send(stream.readable), writable.send(stream.writable)],
    receive: ([output, input]) =>
      Object.defineProperties(new TransformStream(), {
        readable: { value: readable.receive(output) },
        writable: { value: writable.receive(input) },
      }),
  },
};

export function requireUnlocked(name, stream) {
  const sides = name === 'TransformStream' ? [stream.readable, stream.writable] : [stream];
  if (sides.some((side) => side.locked)) throw dataCloneError(`Cannot transfer a locked ${name}`);
}
