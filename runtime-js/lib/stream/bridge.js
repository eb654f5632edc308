// Makes a duplex stand in front of other streams: its writes go to one, and its reads come from another.

import { finished } from './finished.js';

/** A callback that is kept until an event releases it. */
export function createHold() {
  let held = null;
  return {
    hold(callback) {
      held = callback;
    },
    /** Returns whether there was one to call. */
    release(...args) {
      const callback = held;
      held = null;
      callback?.(...args);
      return callback !== null;
    },
  };
}

/** @param {import('./writable.js').Writable} last The stream whose finish completes the duplex's own. */
export function forwardWrites(duplex, target, last) {
  const drained = createHold();
  const done = createHold();
  duplex._write = (chunk, encoding, callback) => {
    if (target.write(chunk, encoding)) callback();
    else drained.hold(callback);
  };
  duplex._final = (callback) => {
    target.end();
    done.hold(callback);
  };
  target.on('drain', () => drained.release());
  if (last) finished(last, () => done.release());
  else target.on('finish', () => done.release());
}

export function forwardReads(duplex, source) {
  let isWaiting = false;
  const pull = () => {
    isWaiting = false;
    for (let chunk = source.read(); chunk !== null; chunk = source.read()) {
      if (!duplex.push(chunk)) return;
    }
    isWaiting = true;
  };
  duplex._read = pull;
  source.on('readable', () => isWaiting && pull());
  source.on('end', () => duplex.push(null));
}
