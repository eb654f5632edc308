// Whether output to a stream is coloured.

import { requireBuiltin } from 'native:loader';

/** `FORCE_COLOR` decides when it is set. Otherwise the stream must be a terminal that has colours. */
export function hasColors(stream) {
  const isForced = process.env.FORCE_COLOR !== undefined;
  if (!isForced && !stream?.isTTY) return false;
  if (isForced) return requireBuiltin('tty').WriteStream.prototype.getColorDepth() > 2;
  return typeof stream.getColorDepth !== 'function' || stream.getColorDepth() > 2;
}
