// `Http2Stream`: what a client's streams and a server's have in common.

import { load } from 'native:loader';
import { validateFunction, validateUint32 } from '../internal/validators.js';
import { timerDelay } from '../net/socket.js';
import { Duplex } from '../stream/duplex.js';
import { warnDeprecated } from '../util/deprecate.js';
import { http2Error, NO_ERROR } from './errors.js';
import { copyHeaders, fieldsToSend } from './headers.js';
import { endWithChunk } from './shortcuts.js';
import { kExchange, kInspect } from './symbols.js';

const STREAM_OPTIONS = { allowHalfOpen: true, autoDestroy: false, decodeStrings: false };
const IDLE_STATE = 1;
const { end } = Duplex.prototype;

/** The listener half of `setTimeout`, for a stream or a session. Gives the delay. */
export function adoptTimeout(emitter, msecs, callback) {
  const delay = timerDelay(msecs);
  if (callback === undefined) return delay;
  validateFunction(callback, 'callback');
  if (msecs === 0) emitter.removeListener('timeout', callback);
  else emitter.once('timeout', callback);
  return delay;
}

export class Http2Stream extends Duplex {
  constructor() {
    super(STREAM_OPTIONS);
    this[kExchange] = null;
  }

  get id() {
    return this[kExchange].id;
  }

  get pending() {
    return this[kExchange].id === undefined;
  }

  get session() {
    return this.destroyed ? undefined : this[kExchange].connection.session;
  }

  get closed() {
    return this[kExchange].isClosed;
  }

  get aborted() {
    return this[kExchange].isAborted;
  }

  get rstCode() {
    return this[kExchange].rstCode;
  }

  get headRequest() {
    return this[kExchange].isHead;
  }

  get endAfterHeaders() {
    return this[kExchange].endAfterHeaders;
  }

  get headersSent() {
    return this[kExchange].sentHeaders !== undefined;
  }

  get sentHeaders() {
    return this[kExchange].sentHeaders;
  }

  get sentInfoHeaders() {
    return this[kExchange].sentInfoHeaders;
  }

  get sentTrailers() {
    return this[kExchange].sentTrailers;
  }

  get bufferSize() {
    return this.writableLength;
  }

  get state() {
    const { id, connection } = this[kExchange];
    if (this.destroyed) return {};
    return id === undefined ? { state: IDLE_STATE } : connection.native.streamState(id);
  }

  _read() {
    this[kExchange].acknowledge();
  }

  _write(chunk, encoding, callback) {
    this[kExchange].write(chunk, encoding, callback);
  }

  _writev(entries, callback) {
    this[kExchange].writeAll(entries, callback);
  }

  end(chunk, encoding, callback) {
    const exchange = this[kExchange];
    const state = this._writableState;
    if (encoding === undefined && callback === undefined && endWithChunk(exchange, state, chunk)) return this;
    end.call(this, chunk, encoding, callback);
    exchange.endIfAllWritten(state);
    return this;
  }

  _final(callback) {
    this[kExchange].finishWritable(callback);
  }

  _destroy(error, callback) {
    callback(this[kExchange].dispose(error));
  }

  _onTimeout() {
    this.emit('timeout');
  }

  setTimeout(msecs, callback) {
    if (this.destroyed) return this;
    this[kExchange].setIdleLimit(adoptTimeout(this, msecs, callback));
    this.timeout = msecs;
    return this;
  }

  sendTrailers(given) {
    const exchange = this[kExchange];
    if (exchange.isClosed) throw http2Error('INVALID_STREAM');
    if (exchange.sentTrailers) throw http2Error('TRAILERS_ALREADY_SENT');
    if (!exchange.mayTrail) throw http2Error('TRAILERS_NOT_READY');
    const headers = copyHeaders(given);
    exchange.sendTrailers(headers, fieldsToSend(given, headers));
  }

  close(code = NO_ERROR, callback = undefined) {
    validateUint32(code, 'code');
    if (callback !== undefined) validateFunction(callback, 'callback');
    if (this.closed) return;
    if (callback) this.once('close', callback);
    this[kExchange].close(code);
  }

  priority() {
    const message =
      'http2Stream.priority is longer supported after priority signalling was deprecated in RFC 9113';
    warnDeprecated(message, 'DEP0194');
    if (this.destroyed) throw http2Error('INVALID_STREAM');
  }

  [kInspect](depth) {
    if (depth < 0) return this;
    const { id = '<pending>', closed, destroyed, state } = this;
    const shown = {
      id,
      closed,
      destroyed,
      state,
      readableState: this._readableState,
      writableState: this._writableState,
    };
    return `Http2Stream ${load('util/inspect/index.js').inspect(shown)}`;
  }
}
