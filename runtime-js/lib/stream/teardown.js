// Destroying a stream of any make.

import { AbortError } from '../internal/errors.js';
import { isClientRequest, isDestroyed, isReadable, isServerRequest, isWritable, STATUS } from './status.js';

function emitClose(stream, error) {
  if (!error) return stream.emit('close');
  stream.emit('error', error);
  process.nextTick(emitClose, stream);
}

/** `stream.destroy(stream, error)`. A stream that is cut short gets an AbortError if `error` is missing. */
export function destroyAny(stream, error) {
  if (!stream || isDestroyed(stream)) return;
  if (!error && (isReadable(stream) || isWritable(stream))) error = new AbortError();
  if (isServerRequest(stream)) {
    // The connection stays, so that the server can still answer.
    stream.socket = null;
    stream.destroy(error);
  } else if (isClientRequest(stream)) stream.abort();
  else if (isClientRequest(stream.req)) stream.req.abort();
  else if (typeof stream.destroy === 'function') stream.destroy(error);
  else if (typeof stream.close === 'function') stream.close();
  else process.nextTick(emitClose, stream, error);
  if (!stream.destroyed) stream[STATUS.destroyed] = true;
}
