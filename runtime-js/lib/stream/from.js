// `Readable.from`.

import { Buffer } from '../buffer/buffer.js';
import { invalidArgType } from '../internal/errors.js';
import { nullValues } from './errors.js';

async function closeIterator(iterator, error) {
  if (error !== undefined && error !== null && typeof iterator.throw === 'function') {
    const step = await iterator.throw(error);
    await step.value;
    if (step.done) return;
  }
  if (typeof iterator.return === 'function') await (await iterator.return()).value;
}

/** @param {typeof import('./readable.js').Readable} Class Readable, or a class that inherits from it. */
export function fromIterable(Class, iterable, options) {
  if (typeof iterable === 'string' || iterable instanceof Buffer) {
    const whole = new Class({ objectMode: true, ...options });
    whole._read = () => {
      whole.push(iterable);
      whole.push(null);
    };
    return whole;
  }
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) throw invalidArgType('iterable', ['Iterable'], iterable);
  const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });
  let pumping = false;

  // It awaits only what is a promise, so an array flows without a microtask for each element.
  async function pump() {
    pumping = true;
    try {
      let hasRoom = true;
      while (hasRoom) {
        const step = isAsync ? await iterator.next() : iterator.next();
        if (step.done) {
          stream.push(null);
          return;
        }
        let { value } = step;
        if (!isAsync && typeof value?.then === 'function') value = await value;
        if (value === null) throw nullValues();
        hasRoom = stream.push(value);
      }
      pumping = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  stream._read = () => {
    if (!pumping) pump();
  };
  stream._destroy = (error, callback) => {
    closeIterator(iterator, error).then(
      () => process.nextTick(callback, error),
      (late) => process.nextTick(callback, late || error),
    );
  };
  return stream;
}
