// `Http2ServerResponse`: a stream's response, in the shape of `http.ServerResponse`.

import * as binding from 'native:http2';
import { load } from 'native:loader';
import { invalidToken, writeAfterEnd } from '../../http/errors.js';
import { invalidArgValue } from '../../internal/errors.js';
import { validateFunction, validateString } from '../../internal/validators.js';
import { Stream } from '../../stream/legacy.js';
import { http2Error } from '../errors.js';
import { forbidsBody } from '../headers.js';
import { stencil } from '../stencil.js';
import { kExchange, sensitiveHeaders } from '../symbols.js';
import { CLOSED, closeResponse, ENDED, kPhase, OPEN, relayEvents } from './events.js';
import { socketOf } from './socket.js';

const kHeaders = Symbol('headers');
const kTrailers = Symbol('trailers');
const kStatus = Symbol('status');
const kSendsDate = Symbol('sendsDate');
/** Whether `end` has been called. A response also closes without that. */
const kIsEnded = Symbol('isEnded');

const NO_STATUS_MESSAGE = 'Status message is not supported by HTTP/2 (RFC7540 8.1.2.4)';
const NO_CONNECTION_HEADER =
  'The provided connection header is not valid, the value will be dropped from the header and will never be in use.';
const warned = new Set();

function warnUnsupported(message) {
  if (!warned.has(message)) process.emitWarning(message, 'UnsupportedWarning');
  warned.add(message);
}

function lookupName(name) {
  validateString(name, 'name');
  return name.trim().toLowerCase();
}

/** The key under which to store a field, or undefined for one that is dropped. */
function checkedName(given, value) {
  let name = binding.fieldName(given);
  if (name === undefined) {
    name = lookupName(given);
    if (name.startsWith(':')) throw http2Error('PSEUDOHEADER_NOT_ALLOWED');
    if (binding.fieldName(name) === undefined) throw invalidToken('Header name', name);
  }
  if (value === undefined || value === null) throw http2Error('INVALID_HEADER_VALUE', value, name);
  if (name !== 'connection') return name;
  // Code that is written for HTTP/1.1 sets this one freely.
  warnUnsupported(NO_CONNECTION_HEADER);
  return undefined;
}

function store(fields, given, value) {
  const name = checkedName(given, value);
  if (name !== undefined) fields[name] = value;
}

function append(fields, given, value) {
  const name = checkedName(given, value);
  if (name !== undefined) fields[name] = name in fields ? [fields[name], value].flat() : value;
}

/** A list of pairs, or of names and values in turn. Its names replace those that were set, and may repeat. */
function storeList(fields, list) {
  const isPaired = Array.isArray(list[0]);
  if (!isPaired && list.length % 2 !== 0) throw invalidArgValue('headers', list);
  const pairs = isPaired ? list : list.flatMap((name, i) => (i % 2 === 0 ? [[name, list[i + 1]]] : []));
  for (const [name] of pairs) delete fields[lookupName(name)];
  for (const [name, value] of pairs) append(fields, name, value);
}

function checkedStatus(given) {
  const status = given | 0;
  if (status >= 200 && status <= 599) return status;
  throw status >= 100 && status < 200
    ? http2Error('INFO_STATUS_NOT_ALLOWED')
    : http2Error('STATUS_INVALID', status);
}

function unsentHeaders(response) {
  if (response[kExchange].sentHeaders !== undefined) throw http2Error('HEADERS_SENT');
  return response[kHeaders];
}

function sendTrailers() {
  this.sendTrailers(this[kExchange].response[kTrailers]);
}

function inform(response, headers) {
  const { stream, sentHeaders, isClosed } = response[kExchange];
  if (sentHeaders || isClosed) return false;
  stream.additionalHeaders(headers);
  return true;
}

function refuseWrite(response, callback) {
  const isEnded = response[kIsEnded];
  if (!isEnded && response[kPhase] !== CLOSED && response.stream.destroyed) return false;
  const error = response[kPhase] === CLOSED && !isEnded ? http2Error('INVALID_STREAM') : writeAfterEnd();
  if (typeof callback === 'function') process.nextTick(callback, error);
  response.destroy(error);
  return false;
}

function attach(response, stream) {
  const exchange = stream[kExchange];
  if (exchange.request === null) relayEvents(stream);
  exchange.response = response;
  response[kExchange] = exchange;
  response[kHeaders] = { __proto__: null };
  response.req = exchange.request ?? undefined;
  return response;
}

export class Http2ServerResponse extends Stream {
  constructor(stream, options) {
    super(options);
    this.writable = true;
    this.req = undefined;
    this[kExchange] = null;
    this[kHeaders] = null;
    this[kTrailers] = null;
    this[kStatus] = 200;
    this[kSendsDate] = true;
    this[kIsEnded] = false;
    this[kPhase] = OPEN;
    if (stream) attach(this, stream);
  }

  get stream() {
    return this[kExchange].stream;
  }

  get socket() {
    return this[kPhase] === CLOSED ? undefined : socketOf(this[kExchange]);
  }

  get connection() {
    return this.socket;
  }

  get headersSent() {
    return this[kExchange].sentHeaders !== undefined;
  }

  get _header() {
    return this.headersSent;
  }

  get writableEnded() {
    return this[kIsEnded];
  }

  get finished() {
    return this[kIsEnded];
  }

  get sendDate() {
    return this[kSendsDate];
  }

  set sendDate(value) {
    this[kSendsDate] = Boolean(value);
  }

  get statusCode() {
    return this[kStatus];
  }

  set statusCode(code) {
    this[kStatus] = checkedStatus(code);
  }

  get statusMessage() {
    warnUnsupported(NO_STATUS_MESSAGE);
    return '';
  }

  set statusMessage(_message) {
    warnUnsupported(NO_STATUS_MESSAGE);
  }

  getHeader(name) {
    return this[kHeaders][lookupName(name)];
  }

  getHeaderNames() {
    return Object.keys(this[kHeaders]);
  }

  getHeaders() {
    return { __proto__: null, ...this[kHeaders] };
  }

  hasHeader(name) {
    return lookupName(name) in this[kHeaders];
  }

  setHeader(name, value) {
    store(unsentHeaders(this), name, value);
    return this;
  }

  appendHeader(name, value) {
    append(unsentHeaders(this), name, value);
    return this;
  }

  removeHeader(given) {
    const name = lookupName(given);
    delete unsentHeaders(this)[name];
    if (name === 'date') this[kSendsDate] = false;
  }

  /** Only a response that has trailers waits for them, so that others end with their last data. */
  setTrailer(name, value) {
    const trailers = this[kTrailers] ?? { __proto__: null };
    store(trailers, name, value);
    if (this[kTrailers]) return;
    this[kTrailers] = trailers;
    this.stream.on('wantTrailers', sendTrailers);
    if (this.headersSent && !this.stream.writableFinished) this[kExchange].expectTrailers();
  }

  addTrailers(trailers) {
    for (const name of Object.keys(trailers)) this.setTrailer(name, trailers[name]);
  }

  /** Takes `(statusCode[, statusMessage][, headers])`. */
  writeHead(statusCode, second, third) {
    const exchange = this[kExchange];
    if (exchange.isClosed) return this;
    const headers = unsentHeaders(this);
    if (typeof second === 'string') warnUnsupported(NO_STATUS_MESSAGE);
    const given = third ?? second;
    if (Array.isArray(given)) {
      storeList(headers, given);
    } else if (typeof given === 'object' && given !== null) {
      const names = Object.keys(given);
      for (let i = 0; i < names.length; i++) store(headers, names[i], given[names[i]]);
      if (given[sensitiveHeaders] !== undefined) headers[sensitiveHeaders] = given[sensitiveHeaders];
    }

    const status = checkedStatus(statusCode);
    const hasTrailers = this[kTrailers] !== null;
    this[kStatus] = status;
    headers[':status'] = status;
    if (this[kSendsDate]) headers.date ??= binding.httpDate();
    const hasBody = !exchange.isHead && !forbidsBody(status) && (hasTrailers || !this[kIsEnded]);
    exchange.respond(headers, headers, hasBody, hasTrailers);
    return this;
  }

  flushHeaders() {
    if (!this.headersSent) this.writeHead(this[kStatus]);
  }

  /** Middleware that is written for HTTP/1.1 calls this. */
  _implicitHeader() {
    this.writeHead(this[kStatus]);
  }

  writeContinue() {
    return inform(this, { ':status': 100 });
  }

  writeEarlyHints(hints, callback) {
    const fields = load('http/server/early-hints.js').earlyHintFields(hints);
    const isSent = fields !== undefined && inform(this, { ...Object.fromEntries(fields), ':status': 103 });
    if (isSent && typeof callback === 'function') process.nextTick(callback);
    return isSent;
  }

  write(chunk, second, third) {
    const exchange = this[kExchange];
    const callback = typeof second === 'function' ? second : third;
    if (this[kPhase] !== OPEN || exchange.stream.destroyed) return refuseWrite(this, callback);
    if (exchange.sentHeaders === undefined) this.writeHead(this[kStatus]);
    if (exchange.isClosed || !(exchange.isHead || forbidsBody(this[kStatus]))) {
      return exchange.stream.write(chunk, second, third);
    }
    // As in HTTP/1.1, a body is dropped where none is allowed.
    if (typeof callback === 'function') process.nextTick(callback);
    return true;
  }

  /** Takes `([chunk[, encoding]][, callback])`. */
  end(first, second, third) {
    const exchange = this[kExchange];
    const { stream } = exchange;
    const chunk = typeof first === 'function' ? undefined : (first ?? undefined);
    const callback = typeof first === 'function' ? first : typeof second === 'function' ? second : third;
    if (this[kPhase] !== OPEN) {
      if (typeof callback === 'function') process.nextTick(callback);
      return this;
    }
    // Set first when there is no body, so that the headers end the stream.
    this[kIsEnded] = chunk === undefined;
    if (exchange.sentHeaders === undefined) this.writeHead(this[kStatus]);
    const isWritable = !stream._writableState.ending;
    if (isWritable) stream.end(chunk, typeof second === 'string' ? second : undefined);
    this[kIsEnded] = true;
    this[kPhase] = ENDED;
    if (typeof callback === 'function') (isWritable ? stream : this).once('finish', callback);
    if (stream._writableState.closeEmitted) closeResponse(this);
    return this;
  }

  cork() {
    this.stream.cork();
  }

  uncork() {
    this.stream.uncork();
  }

  destroy(error) {
    this.stream.destroy(error);
    return this;
  }

  setTimeout(msecs, callback) {
    this.stream.setTimeout(msecs, callback);
    return this;
  }

  createPushResponse(headers, callback) {
    validateFunction(callback, 'callback');
    if (this[kExchange].isClosed) {
      process.nextTick(callback, http2Error('INVALID_STREAM'));
      return;
    }
    this.stream.pushStream(headers, (error, stream) => {
      if (error) callback(error);
      else callback(null, new Http2ServerResponse(stream));
    });
  }
}

for (const fact of ['Corked', 'Finished', 'HighWaterMark', 'Length', 'NeedDrain', 'ObjectMode']) {
  const name = `writable${fact}`;
  Object.defineProperty(Http2ServerResponse.prototype, name, {
    configurable: true,
    get() {
      return this.stream[name];
    },
  });
}

const createBlank = stencil(() => new Http2ServerResponse());

/** The same as `new Http2ServerResponse`, in fewer steps. */
export const createResponse = (stream) => attach(createBlank(), stream);
