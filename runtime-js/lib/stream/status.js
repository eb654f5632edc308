// Questions about any stream: ours, a web stream, a copy of Node's from npm, or an HTTP message.
// An answer of `null` means that the stream does not say.

/** Web streams answer through these, as do packages that know Node's. */
export const STATUS = {
  destroyed: Symbol.for('nodejs.stream.destroyed'),
  errored: Symbol.for('nodejs.stream.errored'),
  readable: Symbol.for('nodejs.stream.readable'),
  writable: Symbol.for('nodejs.stream.writable'),
  disturbed: Symbol.for('nodejs.stream.disturbed'),
  /** An object whose `promise` settles when the web stream closes or fails. */
  closure: Symbol.for('nodejs.webstream.isClosedPromise'),
  /** A method that fails the web stream. */
  fail: Symbol.for('nodejs.webstream.controllerErrorFunction'),
};

const has = (value, method) => typeof value?.[method] === 'function';
const flag = (value) => (typeof value === 'boolean' ? value : null);

export function isNodeStream(value) {
  if (value?._readableState || value?._writableState) return true;
  return has(value, 'on') && (has(value, 'write') || has(value, 'pipe'));
}

export function hasReadableSide(value) {
  if (typeof value?.pipe !== 'function' || typeof value.on !== 'function') return false;
  // A plain Writable inherits a `pipe` that only fails.
  return !value._writableState || (Boolean(value._readableState) && value._readableState.readable !== false);
}

export function hasWritableSide(value) {
  if (typeof value?.write !== 'function' || typeof value.on !== 'function') return false;
  return !value._readableState || value._writableState?.writable !== false;
}

export const isWebReadable = (value) =>
  has(value, 'getReader') && has(value, 'pipeThrough') && has(value, 'cancel') && !isNodeStream(value);

export const isWebWritable = (value) =>
  has(value, 'getWriter') && has(value, 'abort') && !isNodeStream(value);

export const isWebTransform = (value) =>
  typeof value?.readable === 'object' && typeof value.writable === 'object' && !isNodeStream(value);

export const isWebStream = (value) => isWebReadable(value) || isWebWritable(value) || isWebTransform(value);

export const isAsyncIterable = (value) => has(value, Symbol.asyncIterator);

export const isIterable = (value) => isAsyncIterable(value) || has(value, Symbol.iterator);

export const isClientRequest = (value) => Boolean(value?.setHeader) && has(value, 'abort');

export const isOutgoingMessage = (value) =>
  has(value, 'setHeader') && typeof value._removedContLen === 'boolean';

export const isServerRequest = (value) =>
  typeof value._consuming === 'boolean' &&
  typeof value._dumped === 'boolean' &&
  value.req?.upgradeOrConnect === undefined;

export function isDestroyed(stream) {
  if (!isNodeStream(stream)) return null;
  const state = stream._writableState ?? stream._readableState;
  return Boolean(stream.destroyed || stream[STATUS.destroyed] || state?.destroyed);
}

export function isClosed(stream) {
  if (typeof stream.closed === 'boolean') return stream.closed;
  const sides = [flag(stream._writableState?.closed), flag(stream._readableState?.closed)];
  if (sides[0] !== null || sides[1] !== null) return sides.includes(true);
  return isOutgoingMessage(stream) ? flag(stream._closed) : null;
}

/** @param {boolean} [orDrained] Also true when only the 'end' event is still to come. */
export function hasEnded(stream, orDrained) {
  if (!hasReadableSide(stream)) return null;
  const state = stream._readableState;
  if (state?.errored) return false;
  if (typeof state?.endEmitted !== 'boolean') return null;
  return state.endEmitted || Boolean(orDrained && state.ended && state.length === 0);
}

/** @param {boolean} [orDrained] Also true when only the 'finish' event is still to come. */
export function hasFinished(stream, orDrained) {
  if (!hasWritableSide(stream)) return null;
  if (stream.writableFinished === true) return true;
  const state = stream._writableState;
  if (state?.errored) return false;
  if (typeof state?.finished !== 'boolean') return null;
  return state.finished || Boolean(orDrained && state.ended && state.length === 0);
}

export function wasEndCalled(stream) {
  if (stream.writableEnded === true) return true;
  return !stream._writableState?.errored && flag(stream._writableState?.ended);
}

export function isReadable(stream) {
  const own = stream?.[STATUS.readable];
  if (own !== undefined && own !== null) return own;
  if (typeof stream?.readable !== 'boolean') return null;
  return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !hasEnded(stream);
}

export function isWritable(stream) {
  const own = stream?.[STATUS.writable];
  if (own !== undefined && own !== null) return own;
  if (typeof stream?.writable !== 'boolean') return null;
  return !isDestroyed(stream) && hasWritableSide(stream) && stream.writable && !wasEndCalled(stream);
}

export const isDisturbed = (stream) =>
  Boolean(stream?.[STATUS.disturbed] ?? (stream?.readableDidRead || stream?.readableAborted));

export const readError = (stream) => stream.readableErrored || stream._readableState?.errored;

export const writeError = (stream) => stream.writableErrored || stream._writableState?.errored;

export function isErrored(stream) {
  if (!stream) return false;
  const state = stream._readableState ?? stream._writableState;
  return Boolean(
    stream[STATUS.errored] ?? stream.readableErrored ?? stream.writableErrored ?? state?.errorEmitted,
  );
}

/** Whether a 'close' event is sure to follow the end of the stream. */
export function willEmitClose(stream) {
  const state = stream._writableState ?? stream._readableState;
  if (!state) return typeof stream._sent100 === 'boolean' && isOutgoingMessage(stream);
  return Boolean(state.autoDestroy && state.emitClose && state.closed === false);
}
