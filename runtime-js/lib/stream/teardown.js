// Destroying a stream of any make.

import { AbortError } from '../internal/errors.js';
import { isClientRequest, isDestroyed, isReadable, isServerRequest, isWritable, STATUS } from './status.js';

/** Emits, a tick apart, the events that a stream with no way to be stopped would have emitted. */
function playEvents(stream, [event, ...later]) {
  process.nextTick(() => {
    stream.emit(...event);
    if (later.length > 0) playEvents(stream, later);
  });
}

/** The call that stops `stream`, as a receiver, a method name and arguments, if it has one. */
function stoppingCall(stream, reason) {
  // Either half of a client's HTTP exchange is stopped through the request.
  const request = [stream, stream.req].find(isClientRequest);
  const calls = [
    [request, 'abort'],
    [stream, 'destroy', reason],
    [stream, 'close'],
  ];
  return calls.find(([receiver, method]) => typeof receiver?.[method] === 'function');
}

/** `stream.destroy(stream, error)`. A stream that is cut short gets an AbortError if `error` is missing. */
export function destroyAny(stream, error) {
  if (!stream || isDestroyed(stream)) return;
  const reason = !error && (isReadable(stream) || isWritable(stream)) ? new AbortError() : error;
  // A server's request lets go of the connection first, so that the server can still answer.
  if (isServerRequest(stream)) stream.socket = null;
  const [receiver, method, ...args] = stoppingCall(stream, reason) ?? [];
  if (receiver) receiver[method](...args);
  else playEvents(stream, reason ? [['error', reason], ['close']] : [['close']]);
  if (!stream.destroyed) stream[STATUS.destroyed] = true;
}
