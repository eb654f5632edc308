// `for await (const chunk of readable)`.

import { validateObject } from '../internal/validators.js';
import { mergeErrors } from './errors.js';
import { destroyAny } from './teardown.js';
import { Waiter } from './waiter.js';
import { readableFromLegacy } from './wrap.js';

/** What leaving the loop does to the stream. A stream that failed is not kept, whatever was asked. */
function leave(stream, waiter, failure, keepOnReturn) {
  const wasCutShort = !waiter.isOver && !failure;
  const isKept = (keepOnReturn && !failure) || (!wasCutShort && !stream._readableState.autoDestroy);
  if (isKept) waiter.stop();
  else destroyAny(stream, null);
}

async function* chunksOf(stream, keepOnReturn) {
  const waiter = new Waiter(stream, 'readable', { writable: false });
  const take = () => (stream.destroyed ? null : stream.read());
  let failure;
  try {
    for (let chunk = take(); chunk !== null || !waiter.isOver; chunk = take()) {
      if (chunk === null) await waiter.next();
      else yield chunk;
    }
    if (waiter.failure) throw waiter.failure;
  } catch (error) {
    failure = mergeErrors(waiter.failure, error);
    throw failure;
  } finally {
    leave(stream, waiter, failure ?? waiter.failure, keepOnReturn);
  }
}

export function iterate(source, options) {
  if (options !== undefined) validateObject(options, 'options');
  const stream =
    typeof source.read === 'function' ? source : readableFromLegacy(source, { objectMode: true });
  return Object.assign(chunksOf(stream, options?.destroyOnReturn === false), { stream });
}
