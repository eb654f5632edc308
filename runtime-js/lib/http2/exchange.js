// One stream of a connection, between the native session and the `Http2Stream` that a program holds.
//
// A stream is *closed* once either side has finished with it, and *gone* once nghttp2 has too. It is destroyed
// when it is gone and its data has been read, or at once if something failed.

import { currentFrame } from 'native:async_context';
import { duplicate } from 'native:http';
import { globalTimers } from 'native:timers';
import { Buffer } from '../buffer/buffer.js';
import { activeChannels } from '../diagnostics_channel/active.js';
import { socketError } from '../net/errors.js';
import { entryRecorders } from '../perf_hooks/node-entries.js';
import { CANCEL, INTERNAL_ERROR, libraryError, NO_ERROR, streamError } from './errors.js';
import { runInFrame } from './frame.js';
import { debug, publish, StreamTiming } from './observers.js';
import { endSilently, finishLastChunk, isUnwatched } from './shortcuts.js';
import { kExchange } from './symbols.js';

const ECANCELED = -125;

function destroyStream() {
  this.destroy();
}

/** A response that is complete does not wait for a request body that nobody reads. */
function closeIfUnread({ stream, isInputEnded }) {
  if (!isInputEnded && !stream.readableDidRead && stream.readableFlowing === null) stream.close();
}

class Exchange {
  connection = null;
  stream = null;
  /** Undefined while a request waits for its connection. */
  id = undefined;
  /** What such a request has been asked to do meanwhile. */
  deferred = null;
  /** Of the request. A server has what it received, and a client what it sent. */
  requestHeaders = undefined;
  isHead = false;
  isPushed = false;
  endAfterHeaders = false;
  sentHeaders = undefined;
  sentInfoHeaders = undefined;
  sentTrailers = undefined;

  isInputEnded = false;
  /** Bytes that have arrived, and for which the peer's window has not been opened again. */
  unacknowledged = 0;
  isOutputEnded = false;
  /** A file supplies the body, so the end of the writable side is not the end of the output. */
  hasOwnSource = false;
  /** The callback of the write that nghttp2 has not framed yet. */
  onWritten = null;
  /** The same, for the write of `endWithChunk`, which has no callback. */
  isSendingLast = false;
  /** The async context of either write, in which it ends. */
  writerFrame = undefined;
  awaitsTrailers = false;
  mayTrail = false;

  isClosed = false;
  isAborted = false;
  isGone = false;
  isReset = false;
  rstCode = NO_ERROR;

  timer = null;
  timing = null;
  /** The objects of the compatibility API, if the server has made them. */
  request = null;
  response = null;
  socketView = null;

  /** The stream has got its id. */
  begin(id) {
    this.id = id;
    this.connection.exchanges.set(id, this);
    if (entryRecorders.size > 0 && entryRecorders.has('http2')) this.timing = new StreamTiming(this);
    debug?.('%s stream %d opened', this.connection.side, id);
  }

  /** Holds back a call of one of these methods until the stream has an id. */
  defer(method, ...args) {
    this.deferred?.push(() => method.apply(this, args));
  }

  /** Destroys the stream if a native call gave an error. */
  check(status) {
    if (status < 0) this.stream.destroy(libraryError(status));
  }

  receive(chunk) {
    this.timer?.refresh();
    this.timing?.noteRead(chunk.length);
    // Counted first, since `push` can lead to `_read`.
    this.unacknowledged += chunk.length;
    if (!this.isInputEnded && this.stream.push(chunk)) this.acknowledge();
  }

  acknowledge() {
    if (this.unacknowledged === 0) return;
    this.connection.native.consume(this.id, this.unacknowledged);
    this.unacknowledged = 0;
  }

  endInput() {
    if (this.isInputEnded) return;
    this.isInputEnded = true;
    this.stream.push(null);
  }

  /** For the side of a pushed stream that does not exist. */
  omitOutput() {
    this.isOutputEnded = true;
    this.stream.end();
  }

  /** @param {object} fields What to send. `headers` is the same as an object. */
  respond(headers, fields, hasBody, awaitsTrailers) {
    const { native } = this.connection;
    const sendsData = hasBody && (awaitsTrailers || !this.isOutputEnded);
    const status = native.respond(this.id, fields, sendsData);
    this.sentHeaders = headers;
    this.timer?.refresh();
    if (!sendsData) this.omitOutput();
    else if (awaitsTrailers) this.expectTrailers();
    if (status < 0) this.check(status);
    else if (activeChannels.size > 0) publish(this, 'finish', { headers, flags: Number(!sendsData) });
  }

  expectTrailers() {
    this.awaitsTrailers = true;
    this.connection.native.expectTrailers(this.id);
  }

  /** Tells whether the chunk, or an earlier one, has to be waited for. */
  enqueue(chunk, encoding) {
    this.timing?.noteWrite(Buffer.byteLength(chunk, encoding));
    return this.connection.native.write(this.id, chunk, encoding);
  }

  write(chunk, encoding, callback) {
    if (this.id === undefined) return this.defer(this.write, chunk, encoding, callback);
    const waits = this.enqueue(chunk, encoding);
    if (activeChannels.size > 0 && !this.connection.isServer) {
      publish(this, 'bodyChunkSent', { writev: false, data: chunk, encoding });
    }
    this.awaitWrite(waits, callback);
  }

  writeAll(entries, callback) {
    if (this.id === undefined) return this.defer(this.writeAll, entries, callback);
    let waits = false;
    for (let i = 0; i < entries.length; i++) waits = this.enqueue(entries[i].chunk, entries[i].encoding);
    if (activeChannels.size > 0 && !this.connection.isServer) {
      const data = entries.allBuffers ? entries.map(({ chunk }) => chunk) : entries;
      publish(this, 'bodyChunkSent', { writev: true, data, encoding: '' });
    }
    this.awaitWrite(waits, callback);
  }

  awaitWrite(waits, callback) {
    this.timer?.refresh();
    if (waits) this.onWritten = callback;
    this.writerFrame = currentFrame();
    const state = this.stream._writableState;
    if (state.ending) this.endIfAllWritten(state);
    if (!waits) callback();
  }

  finishWrite() {
    const callback = this.onWritten;
    this.onWritten = null;
    this.timer?.refresh();
    if (this.isSendingLast) runInFrame(this.writerFrame, finishLastChunk, this);
    else if (callback) runInFrame(this.writerFrame, callback);
  }

  /** Lets the last data carry the end of the stream, where `_final` would come a frame too late. */
  endIfAllWritten(state) {
    if (state.ending && state.buffered.length === 0 && !this.hasOwnSource) this.endOutput();
  }

  endOutput() {
    if (this.isOutputEnded) return;
    if (this.id === undefined) return this.defer(this.endOutput);
    this.isOutputEnded = true;
    this.connection.native.end(this.id);
  }

  finishWritable(callback) {
    if (this.id === undefined) return this.defer(this.finishWritable, callback);
    if (!this.hasOwnSource) this.finishOutput();
    callback();
  }

  /** All of the body has been framed. */
  finishOutput() {
    this.endOutput();
    if (!this.connection.isServer) {
      if (activeChannels.size > 0) publish(this, 'bodySent');
    } else if (!this.isInputEnded && !this.awaitsTrailers && this.sentHeaders) {
      globalTimers.setImmediate(closeIfUnread, this);
    }
  }

  offerTrailers() {
    if (this.isClosed) return;
    this.mayTrail = true;
    if (!this.stream.emit('wantTrailers')) this.stream.sendTrailers({});
  }

  sendTrailers(headers, fields) {
    const status = this.connection.native.sendTrailers(this.id, fields);
    this.sentTrailers = headers;
    this.awaitsTrailers = false;
    this.check(status);
    if (this.connection.isServer) this.finishOutput();
  }

  setIdleLimit(delay) {
    globalTimers.clearTimeout(this.timer);
    this.timer = null;
    if (delay === 0 || this.isClosed) return;
    let unsent = 0;
    const onIdle = () => {
      // A long write that is getting on is not idleness.
      const before = unsent;
      unsent = this.connection.native?.unsentBytes(this.id ?? 0) ?? 0;
      if (unsent > 0 && unsent !== before) this.timer.refresh();
      else this.stream._onTimeout();
    };
    this.timer = globalTimers.setTimeout(onIdle, delay).unref();
  }

  markClosed(code) {
    const { stream } = this;
    this.isClosed = true;
    this.rstCode = code;
    if (this.timer) this.setIdleLimit(0);
    if (!stream._writableState.ending) {
      // The peer must not take what it has for the whole body.
      if (code !== NO_ERROR) this.isOutputEnded = true;
      this.isAborted = true;
      stream.emit('aborted');
      stream.end();
    }
    debug?.('%s stream %d closed with code %d', this.connection.side, this.id, code);
    if (activeChannels.size > 0) publish(this, 'close');
  }

  reset() {
    if (this.id === undefined) return this.defer(this.reset);
    if (this.isGone || this.isReset) return;
    this.isReset = true;
    this.connection.native.reset(this.id, this.rstCode);
  }

  /** `stream.close`. Without an error, a body that has been ended is sent first. */
  close(code) {
    const { stream } = this;
    const waits = code === NO_ERROR && stream.writableEnded && !stream.writableFinished;
    this.markClosed(code);
    if (this.id === undefined) this.endInput();
    if (waits) stream.once('finish', () => this.reset());
    else this.reset();
  }

  /** nghttp2 has closed the stream. */
  retire(code) {
    const { stream } = this;
    this.isGone = true;
    if (!this.isClosed) this.markClosed(code);
    const state = stream._readableState;
    const { isServer } = this.connection;
    if (code === NO_ERROR && isServer && isUnwatched(stream)) {
      this.isInputEnded = true;
      endSilently(stream);
    }
    if (code !== NO_ERROR || state.endEmitted) {
      stream.destroy();
      return;
    }
    stream.on('end', destroyStream);
    this.endInput();
    if (isServer && !state.dataEmitted && state.flowing === null) stream.resume();
    else stream.read(0);
  }

  /** Whether all of the peer's data has come, and the program is part of the way through it. */
  get isBeingDrained() {
    const { stream } = this;
    return this.isGone && stream.readableLength > 0 && stream.readableFlowing !== null;
  }

  /** `stream._destroy`. Gives the error to emit. */
  dispose(given) {
    const { connection } = this;
    if (!this.isClosed) {
      const ownCode = given ? (given.name === 'AbortError' ? CANCEL : INTERNAL_ERROR) : NO_ERROR;
      this.isOutputEnded = true;
      this.markClosed(connection.failureCode || ownCode);
    }
    if (!this.isGone && this.id !== undefined) this.reset();
    this.endInput();
    if (this.onWritten || this.deferred) this.abandonWrite();
    this.timing?.report();
    connection.forget(this);

    const code = this.rstCode;
    const error = given ?? (code === NO_ERROR || code === CANCEL ? null : streamError(code));
    if (error && activeChannels.size > 0) publish(this, 'error', { error });
    return error;
  }

  abandonWrite() {
    const state = this.stream._writableState;
    const callback = this.onWritten ?? (state.writing ? state.onwrite : null);
    const wasSent = this.isReset && this.connection.native.unsentBytes(this.id) === 0;
    const frame = this.onWritten ? this.writerFrame : currentFrame();
    this.onWritten = null;
    this.deferred = null;
    if (!callback) return;
    globalTimers.setImmediate(runInFrame, frame, callback, wasSent ? null : socketError(ECANCELED, 'write'));
  }
}

const model = new Exchange();

/** Joins a new `Http2Stream` to `connection`. @returns {Exchange} */
export function createExchange(connection, stream) {
  const exchange = duplicate(model);
  exchange.connection = connection;
  exchange.stream = stream;
  stream[kExchange] = exchange;
  return exchange;
}
