// A Readable in front of an old push-only stream.

import { fail } from './lifecycle.js';
import { Readable } from './readable.js';
import { destroyAny } from './teardown.js';

export function feedFromLegacy(readable, source) {
  let held = false;
  source.on('data', (chunk) => {
    if (readable.push(chunk) || !source.pause) return;
    held = true;
    source.pause();
  });
  source.on('end', () => readable.push(null));
  source.on('error', (error) => fail(readable, error));
  for (const event of ['close', 'destroy']) source.on(event, () => readable.destroy());
  readable._read = () => {
    if (!held || !source.resume) return;
    held = false;
    source.resume();
  };
  for (const name of Object.keys(source)) {
    if (readable[name] === undefined && typeof source[name] === 'function') {
      readable[name] = source[name].bind(source);
    }
  }
}

export function readableFromLegacy(source, options) {
  const readable = new Readable({
    objectMode: source.readableObjectMode ?? source.objectMode ?? true,
    ...options,
    destroy(error, callback) {
      destroyAny(source, error);
      callback(error);
    },
  });
  return readable.wrap(source);
}
