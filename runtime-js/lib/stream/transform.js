import { Duplex } from './duplex.js';
import { methodNotImplemented } from './errors.js';

/** The callback of a write whose output filled the readable side. Holding it is the backpressure. */
const HELD_CALLBACK = Symbol('heldCallback');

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
  this._readableState.sync = false;
  this[HELD_CALLBACK] = null;
  if (options) {
    if (typeof options.transform === 'function') this._transform = options.transform;
    if (typeof options.flush === 'function') this._flush = options.flush;
  }
  this.on('prefinish', flushAfterOwnFinal);
}
Object.setPrototypeOf(Transform, Duplex);
Object.setPrototypeOf(Transform.prototype, Duplex.prototype);

function flushAndEnd(callback) {
  const onFlushed = (error, last) => {
    if (error) return callback ? callback(error) : this.destroy(error);
    if (last !== undefined && last !== null) this.push(last);
    this.push(null);
    callback?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(onFlushed);
  else onFlushed();
}

/** A subclass that replaces `_final` still gets its `_flush` and its end. */
function flushAfterOwnFinal() {
  if (this._final !== flushAndEnd) flushAndEnd.call(this);
}

Object.assign(Transform.prototype, {
  _final: flushAndEnd,

  _transform() {
    throw methodNotImplemented('_transform()');
  },

  _write(chunk, encoding, callback) {
    const output = this._readableState;
    const queuedBefore = output.length;
    this._transform(chunk, encoding, (error, result) => {
      if (error) return callback(error);
      if (result !== undefined && result !== null) this.push(result);
      if (output.ended) {
        // The transform ended its own output. Let that be seen before more input is taken.
        process.nextTick(callback);
      } else if (
        output.length < output.highWaterMark ||
        output.length === queuedBefore ||
        this._writableState.ended
      ) {
        callback();
      } else {
        this[HELD_CALLBACK] = callback;
      }
    });
  },

  _read() {
    const callback = this[HELD_CALLBACK];
    if (!callback) return;
    this[HELD_CALLBACK] = null;
    callback();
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
