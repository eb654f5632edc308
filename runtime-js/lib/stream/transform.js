import { Duplex } from './duplex.js';
import { methodNotImplemented } from './errors.js';

/** The callback of the write that has been transformed, while it waits for a reader. That is the backpressure. */
const PARKED_WRITE = Symbol('parkedWrite');

/** With a readable mark of 0 a transform must hold nothing, so its writable side may not queue either. */
function withoutQueues(options) {
  if (!options || (options.highWaterMark ?? options.readableHighWaterMark) !== 0) return options;
  const writableHighWaterMark = options.writableHighWaterMark || 0;
  return { ...options, highWaterMark: null, readableHighWaterMark: 0, writableHighWaterMark };
}

export function Transform(options) {
  if (!(this instanceof Transform)) return new Transform(options);
  Duplex.call(this, withoutQueues(options));
  // Output comes from writes, never from inside `_read`.
  const output = this._readableState;
  output.exchange = output.exchange.returned;
  this[PARKED_WRITE] = null;
  if (options) {
    if (typeof options.transform === 'function') this._transform = options.transform;
    if (typeof options.flush === 'function') this._flush = options.flush;
  }
  this.on('prefinish', flushAfterOwnFinal);
}
Object.setPrototypeOf(Transform, Duplex);
Object.setPrototypeOf(Transform.prototype, Duplex.prototype);

function endOutput(stream, callback, error, last) {
  if (error) return callback ? callback(error) : stream.destroy(error);
  if (last !== undefined && last !== null) stream.push(last);
  stream.push(null);
  callback?.();
}

function flushAndEnd(callback) {
  if (typeof this._flush !== 'function' || this.destroyed) endOutput(this, callback);
  else this._flush((error, last) => endOutput(this, callback, error, last));
}

/** A subclass that replaces `_final` still gets its `_flush` and its end. */
function flushAfterOwnFinal() {
  if (this._final !== flushAndEnd) flushAndEnd.call(this);
}

/**
 * Only a write that adds to a full output waits for a reader. One that adds nothing would never be
 * followed by a `_read`, and after `end` there is no writer left to slow down.
 */
function mustWaitForReader(stream, output, levelBefore) {
  return (
    output.length >= output.highWaterMark && output.length !== levelBefore && !stream._writableState.ended
  );
}

/** The callback for one call of `_transform`. It chooses when the writable side may go on to the next write. */
function completion(stream, proceed) {
  const output = stream._readableState;
  const levelBefore = output.length;
  return (error, result) => {
    if (error) return proceed(error);
    if (result !== undefined && result !== null) stream.push(result);
    // A transform that has ended its own output lets that be seen before it takes more input.
    if (output.ended) process.nextTick(proceed);
    else if (mustWaitForReader(stream, output, levelBefore)) stream[PARKED_WRITE] = proceed;
    else proceed();
  };
}

Object.assign(Transform.prototype, {
  _final: flushAndEnd,

  _transform() {
    throw methodNotImplemented('_transform()');
  },

  _write(chunk, encoding, proceed) {
    this._transform(chunk, encoding, completion(this, proceed));
  },

  _read() {
    const proceed = this[PARKED_WRITE];
    this[PARKED_WRITE] = null;
    proceed?.();
  },
});

export function PassThrough(options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
}
Object.setPrototypeOf(PassThrough, Transform);
Object.setPrototypeOf(PassThrough.prototype, Transform.prototype);

PassThrough.prototype._transform = function _transform(chunk, _encoding, callback) {
  callback(null, chunk);
};
