// `for await (const chunk of readable)`.

import { validateObject } from '../internal/validators.js';
import { mergeErrors } from './errors.js';
import { finished } from './finished.js';
import { destroyAny } from './teardown.js';
import { readableFromLegacy } from './wrap.js';

async function* chunksOf(stream, keepOnReturn) {
  let isOver = false;
  let failure;
  let resume;
  const park = (resolve) => {
    resume = resolve;
  };
  const wake = () => resume?.();
  stream.on('readable', wake);
  const unwatch = finished(stream, { writable: false }, (error) => {
    isOver = true;
    failure = mergeErrors(failure, error);
    wake();
  });

  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (isOver) break;
      else await new Promise(park);
    }
    if (failure) throw failure;
  } catch (error) {
    isOver = true;
    failure = mergeErrors(failure, error);
    throw failure;
  } finally {
    const mayDestroy = !isOver || stream._readableState.autoDestroy;
    if (mayDestroy && (failure || !keepOnReturn)) {
      destroyAny(stream, null);
    } else {
      stream.off('readable', wake);
      unwatch();
    }
  }
}

export function iterate(source, options) {
  if (options !== undefined) validateObject(options, 'options');
  const stream =
    typeof source.read === 'function' ? source : readableFromLegacy(source, { objectMode: true });
  return Object.assign(chunksOf(stream, options?.destroyOnReturn === false), { stream });
}
