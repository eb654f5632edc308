// `Http2ServerRequest`: a stream's request, in the shape of `http.IncomingMessage`.

import { invalidArgValue } from '../../internal/errors.js';
import { validateString } from '../../internal/validators.js';
import { Readable } from '../../stream/readable.js';
import { authorityOf } from '../headers.js';
import { stencil } from '../stencil.js';
import { kExchange } from '../symbols.js';
import { kIsReading, kRawTrailers, kTrailers, relayEvents } from './events.js';
import { socketOf } from './socket.js';

const kHeaders = Symbol('headers');
const kRawHeaders = Symbol('rawHeaders');

function forwardData(chunk) {
  if (!this[kExchange].request.push(chunk)) this.pause();
}

function forwardEnd() {
  this[kExchange].request.push(null);
}

function attach(request, stream, headers, rawHeaders) {
  const exchange = stream[kExchange];
  if (exchange.response === null) relayEvents(stream);
  exchange.request = request;
  request[kExchange] = exchange;
  request[kHeaders] = headers;
  request[kRawHeaders] = rawHeaders;
  return request;
}

export class Http2ServerRequest extends Readable {
  constructor(stream, headers, options, rawHeaders) {
    super({ autoDestroy: false, ...options });
    this[kExchange] = null;
    this[kHeaders] = null;
    this[kRawHeaders] = null;
    this[kIsReading] = false;
    if (stream) attach(this, stream, headers, rawHeaders);
  }

  get stream() {
    return this[kExchange].stream;
  }

  get aborted() {
    return this[kExchange].isAborted;
  }

  get complete() {
    return this.aborted || this.readableEnded || this.stream.destroyed;
  }

  get headers() {
    return this[kHeaders];
  }

  get rawHeaders() {
    return this[kRawHeaders];
  }

  get trailers() {
    this[kTrailers] ??= {};
    return this[kTrailers];
  }

  get rawTrailers() {
    this[kRawTrailers] ??= [];
    return this[kRawTrailers];
  }

  get httpVersionMajor() {
    return 2;
  }

  get httpVersionMinor() {
    return 0;
  }

  get httpVersion() {
    return '2.0';
  }

  get socket() {
    return socketOf(this[kExchange]);
  }

  get connection() {
    return this.socket;
  }

  get method() {
    return this[kHeaders][':method'];
  }

  set method(method) {
    validateString(method, 'method');
    if (method.trim() === '') throw invalidArgValue('method', method);
    this[kHeaders][':method'] = method;
  }

  get authority() {
    return authorityOf(this[kHeaders]);
  }

  get scheme() {
    return this[kHeaders][':scheme'];
  }

  get url() {
    return this[kHeaders][':path'];
  }

  set url(url) {
    this[kHeaders][':path'] = url;
  }

  _read() {
    const { stream } = this;
    if (this[kIsReading]) {
      stream.resume();
    } else if (stream.readableEnded) {
      this.push(null);
    } else {
      this[kIsReading] = true;
      stream.on('end', forwardEnd).on('data', forwardData);
    }
  }

  setTimeout(msecs, callback) {
    this.stream.setTimeout(msecs, callback);
    return this;
  }
}

const createBlank = stencil(() => new Http2ServerRequest());

/** The same as `new Http2ServerRequest`, in fewer steps. */
export const createRequest = (stream, headers, rawHeaders) =>
  attach(createBlank(), stream, headers, rawHeaders);
