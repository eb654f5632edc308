import { load } from 'native:loader';
import EventEmitter from '../events/index.js';
import { defineHidden } from '../internal/hidden.js';
import { construct } from './lifecycle.js';
import { ReadableState } from './read-state.js';
import { Readable, startReading } from './readable.js';
import { adoptWritableOptions, startWriting, writableAccessors, writableMethods } from './writable.js';
import { WritableState } from './write-state.js';

function startBothSides(stream) {
  startReading(stream);
  startWriting(stream);
}

export function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  this._readableState = new ReadableState(options, this, true);
  this._writableState = new WritableState(options, this, true);
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  EventEmitter.call(this, options);
  if (options) {
    if (options.readable === false) {
      Object.assign(this._readableState, { readable: false, ended: true, endEmitted: true });
    }
    if (options.writable === false) {
      Object.assign(this._writableState, { writable: false, ending: true, ended: true, finished: true });
    }
    if (typeof options.read === 'function') this._read = options.read;
    adoptWritableOptions(this, options);
  }
  if (this._construct) construct(this, startBothSides);
}
Object.setPrototypeOf(Duplex, Readable);
Object.setPrototypeOf(Duplex.prototype, Readable.prototype);

Object.assign(Duplex.prototype, writableMethods);
defineHidden(Duplex.prototype, writableAccessors);
defineHidden(Duplex.prototype, {
  get destroyed() {
    return Boolean(this._readableState?.destroyed && this._writableState?.destroyed);
  },
  set destroyed(value) {
    if (!this._readableState || !this._writableState) return;
    this._readableState.destroyed = value;
    this._writableState.destroyed = value;
  },
});

Object.assign(Duplex, {
  from: (body) => load('stream/duplex-from.js').duplexFrom(body, 'body'),
  fromWeb: (pair, options) => load('stream/web/to-node.js').duplexFromWeb(pair, options),
  toWeb: (duplex, options) => load('stream/web/from-node.js').duplexToWeb(duplex, options),
});
