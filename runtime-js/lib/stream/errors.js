import { codedError } from '../internal/errors.js';

export const prematureClose = () => codedError(Error, 'ERR_STREAM_PREMATURE_CLOSE', 'Premature close');

export const streamDestroyed = (method) =>
  codedError(Error, 'ERR_STREAM_DESTROYED', `Cannot call ${method} after a stream was destroyed`);

export const alreadyFinished = (method) =>
  codedError(Error, 'ERR_STREAM_ALREADY_FINISHED', `Cannot call ${method} after a stream was finished`);

export const writeAfterEnd = () => codedError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end');

export const nullValues = () =>
  codedError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');

export const cannotPipe = () => codedError(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable');

export const unableToPipe = () =>
  codedError(Error, 'ERR_STREAM_UNABLE_TO_PIPE', 'Cannot pipe to a closed or destroyed stream');

export const pushAfterEof = () => codedError(Error, 'ERR_STREAM_PUSH_AFTER_EOF', 'stream.push() after EOF');

export const unshiftAfterEnd = () =>
  codedError(Error, 'ERR_STREAM_UNSHIFT_AFTER_END_EVENT', 'stream.unshift() after end event');

export const multipleCallback = () =>
  codedError(Error, 'ERR_MULTIPLE_CALLBACK', 'Callback called multiple times');

export const methodNotImplemented = (method) =>
  codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', `The ${method} method is not implemented`);

/** One error that stands for both, either of which may be missing. */
export function mergeErrors(earlier, later) {
  if (!earlier || !later || earlier === later) return earlier || later;
  if (Array.isArray(later.errors)) {
    later.errors.push(earlier);
    return later;
  }
  return Object.assign(new AggregateError([later, earlier], later.message), { code: later.code });
}
