// A worker's standard streams. Input goes through a port a chunk at a time, each answered by
// a request for the next.

import { closePort, openPort, postOnPort, setPortReceiving, setPortRef } from 'native:worker_threads';
import { Readable } from '../stream/readable.js';
import { Writable } from '../stream/writable.js';
import { stdinEndpoint } from './this-thread.js';

/** `worker.stdout` or `worker.stderr`. What it carries is also written to `echo`, if that is given. */
export function createOutputStream(echo) {
  const stream = new Readable({ read() {} });
  // `pipe` would add listeners to `echo` for each worker, and so warn of a leak.
  return echo === undefined ? stream : stream.on('data', (chunk) => echo.write(chunk));
}

/** `worker.stdin`. */
export function createInputWriter(endpoint) {
  let onTaken;
  let isOpen = true;
  const port = openPort(endpoint, (type) => {
    isOpen &&= type !== 'close';
    const callback = onTaken;
    onTaken = undefined;
    callback?.();
  });
  setPortReceiving(port, true);
  return new Writable({
    write(chunk, _encoding, callback) {
      if (!isOpen) return callback();
      onTaken = callback;
      postOnPort(port, new Uint8Array(chunk));
    },
    final(callback) {
      closePort(port);
      callback();
    },
  });
}

/** `process.stdin` in a worker. It keeps the worker alive only while it is waiting for input. */
export function createWorkerStdin() {
  if (stdinEndpoint === undefined) return Readable.from([], { objectMode: false });
  let owesRequest = false;
  const port = openPort(stdinEndpoint, (type, chunk) => {
    setPortRef(port, false);
    owesRequest = true;
    stream.push(type === 'close' ? null : chunk);
  });
  const stream = new Readable({
    read() {
      if (owesRequest) postOnPort(port, true);
      owesRequest = false;
      setPortRef(port, true);
      setPortReceiving(port, true);
    },
  });
  return stream;
}
