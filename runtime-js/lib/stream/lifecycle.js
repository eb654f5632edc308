// The start and the end of a stream's life: `_construct`, failure, `destroy` and 'close'.
// Each step applies to both sides of a duplex at once.

import { load } from 'native:loader';
import { AbortError } from '../internal/errors.js';
import { mergeErrors, multipleCallback } from './errors.js';

function setOnBothSides(stream, field, value) {
  if (stream._readableState) stream._readableState[field] = value;
  if (stream._writableState) stream._writableState[field] = value;
}

/** Keeps the first error of each side. */
export function recordError(stream, error) {
  if (stream._readableState) stream._readableState.errored ||= error;
  if (stream._writableState) stream._writableState.errored ||= error;
}

function announceError(stream, error) {
  if (stream._readableState?.errorEmitted || stream._writableState?.errorEmitted) return;
  setOnBothSides(stream, 'errorEmitted', true);
  stream.emit('error', error);
}

function announceClose(stream, error) {
  if (error) announceError(stream, error);
  const input = stream._writableState;
  const output = stream._readableState;
  if (input) input.closeEmitted = true;
  if (output) output.closeEmitted = true;
  if (input?.emitClose || output?.emitClose) stream.emit('close');
}

function release(stream, reason, callback) {
  let released = false;
  const onReleased = (error) => {
    if (released) return;
    released = true;
    if (error) recordError(stream, error);
    if (stream._writableState) stream._writableState.closed = true;
    if (stream._readableState) stream._readableState.closed = true;
    if (typeof callback === 'function') callback(error);
    process.nextTick(announceClose, stream, error);
  };
  try {
    stream._destroy(reason || null, onReleased);
  } catch (error) {
    onReleased(error);
  }
}

/** The `destroy` method. `callback` is undocumented, but packages pass it. */
export function destroy(error, callback) {
  const input = this._writableState;
  const output = this._readableState;
  if (input?.destroyed || output?.destroyed) {
    if (typeof callback === 'function') callback();
    return this;
  }
  if (error) recordError(this, error);
  if (input) input.destroyed = true;
  if (output) output.destroyed = true;
  const state = input ?? output;
  if (state.constructed) release(this, error, callback);
  else state.deferredDestroy = (late) => release(this, mergeErrors(late, error), callback);
  return this;
}

/**
 * Destroys the stream with `error`, or only emits it if the stream has `autoDestroy` off.
 * @param {boolean} [defer] Whether the caller's caller may have had no chance to listen yet.
 */
export function fail(stream, error, defer) {
  const input = stream._writableState;
  const output = stream._readableState;
  if (input?.destroyed || output?.destroyed) return;
  if (input?.autoDestroy || output?.autoDestroy) {
    stream.destroy(error);
  } else if (error) {
    recordError(stream, error);
    if (defer) process.nextTick(announceError, stream, error);
    else announceError(stream, error);
  }
}

/** With `autoDestroy`, a stream is destroyed once each side that it has is complete. */
export function destroyIfSpent(stream) {
  const input = stream._writableState;
  const output = stream._readableState;
  if (input && !(input.autoDestroy && (input.finished || input.writable === false))) return;
  if (output && !(output.autoDestroy && (output.endEmitted || output.readable === false))) return;
  stream.destroy();
}

function runConstruct(stream, onReady) {
  let answered = false;
  const onAnswer = (error) => {
    if (answered) return fail(stream, error ?? multipleCallback());
    answered = true;
    setOnBothSides(stream, 'constructed', true);
    const state = stream._writableState ?? stream._readableState;
    if (state.destroyed) state.deferredDestroy?.(error);
    else if (error) fail(stream, error, true);
    else onReady(stream);
  };
  try {
    stream._construct((error) => process.nextTick(onAnswer, error));
  } catch (error) {
    process.nextTick(onAnswer, error);
  }
}

/** Holds back reads, writes and `_destroy` until `_construct` has called back. */
export function construct(stream, onReady) {
  if (typeof stream._construct !== 'function') return;
  setOnBothSides(stream, 'constructed', false);
  process.nextTick(runConstruct, stream, onReady);
}

/** Takes the options that replace methods of either side, and the signal. */
export function adoptLifecycleOptions(stream, options) {
  if (typeof options.destroy === 'function') stream._destroy = options.destroy;
  if (typeof options.construct === 'function') stream._construct = options.construct;
  if (options.signal) load('stream/abort.js').addAbortSignal(options.signal, stream);
}

/** Methods that both prototypes have. */
export const lifecycleMethods = {
  _destroy(error, callback) {
    callback(error);
  },

  /** Makes a destroyed stream usable again, as a socket that reconnects needs. */
  _undestroy() {
    const alive = { constructed: true, destroyed: false, closed: false, closeEmitted: false };
    const healthy = { errored: null, errorEmitted: false };
    const input = this._writableState;
    const output = this._readableState;
    if (output) {
      const ended = output.readable === false;
      Object.assign(output, alive, healthy, { reading: false, ended, endEmitted: ended });
    }
    if (input) {
      const ended = input.writable === false;
      const progress = { finalCalled: false, ending: ended, ended, finished: ended };
      Object.assign(input, alive, healthy, progress);
    }
  },

  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },
};

/** What `Symbol.asyncDispose` does. A stream that is not `complete` is aborted. */
export async function dispose(stream, complete) {
  let reason;
  if (!stream.destroyed) {
    reason = complete ? null : new AbortError();
    stream.destroy(reason);
  }
  await new Promise((resolve, reject) => {
    load('stream/finished.js').finished(stream, (error) => {
      const expected =
        error === reason || (stream._readableState === undefined && error?.name === 'AbortError');
      if (error && !expected) reject(error);
      else resolve(null);
    });
  });
}
