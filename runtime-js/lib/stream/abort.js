import { load } from 'native:loader';
import { abortError, invalidArgType } from '../internal/errors.js';
import { finished, STREAM_TYPES } from './finished.js';
import { isNodeStream, isWebStream, STATUS } from './status.js';

/** Destroys `stream` when `signal` aborts. */
export function addAbortSignal(signal, stream) {
  if (typeof signal !== 'object' || signal === null || !('aborted' in signal)) {
    throw invalidArgType('signal', 'AbortSignal', signal);
  }
  if (!isNodeStream(stream) && !isWebStream(stream)) throw invalidArgType('stream', STREAM_TYPES, stream);
  const abort = () => stream[isNodeStream(stream) ? 'destroy' : STATUS.fail](abortError(signal));
  if (signal.aborted) {
    abort();
  } else {
    const subscription = load('events/helpers.js').addAbortListener(signal, abort);
    finished(stream, () => subscription[Symbol.dispose]());
  }
  return stream;
}
