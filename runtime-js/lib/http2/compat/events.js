// How the events of a stream reach its request and its response.

import { duplicate } from 'native:http';
import { endSilently, isUnwatched } from '../shortcuts.js';
import { kExchange } from '../symbols.js';

/** On a request: its trailers, as an object and as a list. */
export const kTrailers = Symbol('trailers');
export const kRawTrailers = Symbol('rawTrailers');
/** On a request: whether it has begun to read from the stream. */
export const kIsReading = Symbol('isReading');
/** On a response: how far it has come. */
export const kPhase = Symbol('phase');
export const [OPEN, ENDED, CLOSED] = [0, 1, 2];

export function closeResponse(response) {
  response[kPhase] = CLOSED;
  response.emit('finish');
  response.emit('close');
}

/** `this` is the stream. */
const LISTENERS = {
  __proto__: null,

  close() {
    const { request, response, isHead } = this[kExchange];
    const isDropped = request !== null && !request[kIsReading] && isUnwatched(request);
    if (request && !isDropped) {
      request.push(null);
      if (!request[kIsReading]) request.resume();
    }
    if (isDropped) request._readableState.ended = true;
    request?.emit('close');
    // The stream of a HEAD request closes with its headers, and the program has yet to end the response.
    if (
      response &&
      response[kPhase] !== CLOSED &&
      (!isHead || response[kPhase] === ENDED || this.rstCode !== 0)
    ) {
      closeResponse(response);
    }
    // Those listeners may have begun to watch.
    if (isDropped && isUnwatched(request)) endSilently(request);
    else if (isDropped) request.resume();
  },

  /** A failed stream shows as 'aborted' and 'close', as a lost connection does in HTTP/1.1. */
  error() {},

  aborted() {
    this[kExchange].request?.emit('aborted');
  },

  drain() {
    this[kExchange].response?.emit('drain');
  },

  timeout() {
    const { request, response } = this[kExchange];
    request?.emit('timeout');
    response?.emit('timeout');
  },

  trailers(trailers, _flags, rawTrailers) {
    const { request } = this[kExchange];
    if (!request) return;
    Object.assign(request.trailers, trailers);
    request.rawTrailers.push(...rawTrailers);
  },
};
const NAMES = Object.keys(LISTENERS);

/** Call this before the stream gets its first request or response. */
export function relayEvents(stream) {
  if (stream._eventsCount === 0) {
    stream._events = duplicate(LISTENERS);
    stream._eventsCount = NAMES.length;
  } else {
    for (const name of NAMES) stream.on(name, LISTENERS[name]);
  }
}
