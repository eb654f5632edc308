// http.IncomingMessage: a request on a server, or a response on a client.
//
// Most requests have no body and are never read, so a server makes them dormant: they become streams
// when `_readableState` is first touched, and then catch up with what has happened to them.

import { duplicate, groupFields, joinFields, listFields, repetitionOf } from 'native:http';
import { load } from 'native:loader';
import { Readable } from '../stream/readable.js';
import { kDormancy, kHeaderLines, kTrailerLines } from './symbols.js';

const AWAKE = 0;
const DORMANT = 1;
/** Dormant, and the whole of it has arrived. */
const ARRIVED = 2;
/** Dormant, and its exchange is over, so as a stream it has ended and closed. */
const SPENT = 3;

const kHeaders = Symbol('headers');
const kTrailers = Symbol('trailers');
const kDistinctHeaders = Symbol('distinctHeaders');
const kDistinctTrailers = Symbol('distinctTrailers');
const kRawHeaders = Symbol('rawHeaders');
const kRawTrailers = Symbol('rawTrailers');
const kAbortController = Symbol('abortController');

function addFields(message, socket, dormancy) {
  message.socket = socket;
  message.httpVersionMajor = dormancy === DORMANT ? 1 : null;
  message.httpVersionMinor = dormancy === DORMANT ? 1 : null;
  message.httpVersion = dormancy === DORMANT ? '1.1' : null;
  message.complete = false;
  message.joinDuplicateHeaders = false;
  message.aborted = false;
  message.upgrade = dormancy === DORMANT ? false : null;
  message.url = '';
  message.method = null;
  message.statusCode = null;
  message.statusMessage = null;
  message.client = socket;
  message._consuming = false;
  message._dumped = false;
  message[kDormancy] = dormancy;
  message[kHeaderLines] = '';
  // Each cache is an own property, or a tool that reads the prototype's getters would fill it for everybody.
  message[kHeaders] = null;
  message[kRawHeaders] = null;
  message[kDistinctHeaders] = null;
  message[kTrailers] = null;
  message[kRawTrailers] = null;
  message[kDistinctTrailers] = null;
  message[kAbortController] = null;
  return message;
}

function becomeStream(message, socket) {
  Readable.call(message, socket ? { highWaterMark: socket.readableHighWaterMark } : undefined);
  // Reading ahead would count as consuming, and then an unread body would never be discarded.
  message._readableState.readingMore = true;
}

export function IncomingMessage(socket) {
  becomeStream(this, socket);
  addFields(this, socket, AWAKE);
}

Object.setPrototypeOf(IncomingMessage.prototype, Readable.prototype);
Object.setPrototypeOf(IncomingMessage, Readable);

function markClosed(state) {
  state.ended = true;
  state.endEmitted = true;
  state.destroyed = true;
  state.closed = true;
  state.closeEmitted = true;
}

function wake(message) {
  const dormancy = message[kDormancy];
  message[kDormancy] = AWAKE;
  becomeStream(message, message.client);
  if (dormancy === ARRIVED) message.push(null);
  else if (dormancy === SPENT) markClosed(message._readableState);
  return message._readableState;
}

const toLines = (list) =>
  list.reduce((text, item, index) => `${text}${item}${index % 2 === 0 ? ':' : '\n'}`, '');

/** The received lines, unless the program has got at the raw list, which it may have changed. */
function currentLines(message, kRaw, kLines) {
  const lines = message[kLines];
  return lines && message[kRaw] ? toLines(message[kRaw]) : (lines ?? '');
}

function cached(key, create) {
  return {
    configurable: true,
    get() {
      this[key] ||= create(this);
      return this[key];
    },
    set(value) {
      this[key] = value;
    },
  };
}

const headerLines = (message) => currentLines(message, kRawHeaders, kHeaderLines);
const trailerLines = (message) => currentLines(message, kRawTrailers, kTrailerLines);

Object.defineProperties(IncomingMessage.prototype, {
  _readableState: {
    configurable: true,
    get() {
      return this[kDormancy] ? wake(this) : undefined;
    },
    set(value) {
      const descriptor = { value, configurable: true, enumerable: true, writable: true };
      Object.defineProperty(this, '_readableState', descriptor);
    },
  },
  headers: cached(kHeaders, (message) => joinFields(headerLines(message), message.joinDuplicateHeaders)),
  trailers: cached(kTrailers, (message) => joinFields(trailerLines(message), message.joinDuplicateHeaders)),
  headersDistinct: cached(kDistinctHeaders, (message) => groupFields(headerLines(message))),
  trailersDistinct: cached(kDistinctTrailers, (message) => groupFields(trailerLines(message))),
  rawHeaders: cached(kRawHeaders, (message) => listFields(message[kHeaderLines] ?? '')),
  rawTrailers: cached(kRawTrailers, (message) => listFields(message[kTrailerLines] ?? '')),
  connection: {
    configurable: true,
    get() {
      return this.socket;
    },
    set(socket) {
      this.socket = socket;
    },
  },
  signal: {
    configurable: true,
    get() {
      if (!this[kAbortController]) {
        const controller = new AbortController();
        this[kAbortController] = controller;
        if (this.destroyed) controller.abort();
        else this.once('close', () => controller.abort());
      }
      return this[kAbortController].signal;
    },
  },
});

/** Lets a socket that was paused for a slow reader flow again, unless its peer is the slow one. */
export function readStart(socket) {
  if (socket?.readable && !socket._paused) socket.resume();
}

export function readStop(socket) {
  socket?.pause();
}

/** An error is only emitted where somebody listens, since old programs do not expect one. */
function completeDestroy(message, error, callback) {
  callback(error && message.listenerCount('error') > 0 ? error : undefined);
}

Object.assign(IncomingMessage.prototype, {
  setTimeout(msecs, callback) {
    if (callback) this.on('timeout', callback);
    this.socket.setTimeout(msecs);
    return this;
  },

  _read() {
    if (!this._consuming) this._readableState.readingMore = false;
    this._consuming = true;
    readStart(this.socket);
  },

  _destroy(error, callback) {
    if (!this.complete || !this.readableEnded) {
      this.aborted = true;
      this.emit('aborted');
    }
    const { socket } = this;
    if (!this.aborted || !socket || socket.destroyed) {
      process.nextTick(completeDestroy, this, error, callback);
      return;
    }
    socket.destroy(error);
    const stopWatching = load('stream/finished.js').finished(socket, (socketError) => {
      stopWatching();
      const cause = socketError?.code === 'ERR_STREAM_PREMATURE_CLOSE' ? undefined : socketError;
      process.nextTick(completeDestroy, this, cause ?? error, callback);
    });
  },

  /** Adds `[name, value, name, value…]`, for packages that make messages of their own. */
  _addHeaderLines(list, count) {
    if (!list?.length) return;
    const [kRaw, kLines, kJoined] = this.complete
      ? [kRawTrailers, kTrailerLines, kTrailers]
      : [kRawHeaders, kHeaderLines, kHeaders];
    this[kRaw] = list;
    this[kLines] = toLines(list.slice(0, count));
    for (let i = 0; this[kJoined] && i < count; i += 2)
      this._addHeaderLine(list[i], list[i + 1], this[kJoined]);
  },

  _addHeaderLine(field, value, headers) {
    const name = field.toLowerCase();
    const rule = repetitionOf(name, this.joinDuplicateHeaders);
    const earlier = headers[name];
    if (rule === 'list') headers[name] = [...(earlier ?? []), value];
    else if (earlier === undefined) headers[name] = value;
    else if (rule !== 'first') headers[name] = earlier + rule + value;
  },

  /** Discards the body. */
  _dump() {
    if (this._dumped) return;
    this._dumped = true;
    this.removeAllListeners('data');
    this.resume();
  },

  _dumpAndCloseReadable() {
    this._dumped = true;
    if (this[kDormancy]) this[kDormancy] = SPENT;
    else markClosed(this._readableState);
  },
});

const dormantModel = addFields(Object.create(IncomingMessage.prototype), null, DORMANT);
const { emit } = IncomingMessage.prototype;

/** An HTTP/1.1 message on `socket` that is not yet a stream. */
export function createDormant(socket) {
  const message = duplicate(dormantModel);
  message.socket = socket;
  message.client = socket;
  return message;
}

export function setVersion(message, version) {
  message.httpVersionMinor = version % 10;
  message.httpVersionMajor = (version - message.httpVersionMinor) / 10;
  message.httpVersion = `${message.httpVersionMajor}.${message.httpVersionMinor}`;
}

/** Takes the end of `message` from the parser. */
export function completeMessage(message, trailers) {
  message.complete = true;
  if (trailers !== undefined) {
    message[kTrailerLines] = trailers;
    message[kRawTrailers] = null;
    message[kDistinctTrailers] = null;
    // The program may hold the object already.
    if (message[kTrailers])
      Object.assign(message[kTrailers], joinFields(trailers, message.joinDuplicateHeaders));
  }
  const dormancy = message[kDormancy];
  if (dormancy === DORMANT) message[kDormancy] = ARRIVED;
  else if (!dormancy) message.push(null);
}

/** Whether nothing could notice `message` ending and closing, so that it need never become a stream. */
export const isUnwatched = (message) =>
  message[kDormancy] >= ARRIVED && message._events === undefined && message.emit === emit;
