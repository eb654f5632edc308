// `ServerHttp2Stream`: answering a request, and pushing others.

import { load } from 'native:loader';
import { activeChannels } from '../diagnostics_channel/active.js';
import { validateFunction, validateObject } from '../internal/validators.js';
import { signalReadable } from '../stream/read-signals.js';
import { http2Error, libraryError } from './errors.js';
import { createExchange } from './exchange.js';
import { authorityOf, completeResponse, copyHeaders, fieldsToSend, forbidsBody } from './headers.js';
import { publish } from './observers.js';
import { ENABLE_PUSH } from './settings.js';
import { stencil } from './stencil.js';
import { Http2Stream } from './stream.js';
import { kExchange } from './symbols.js';

const END_STREAM = 1;

/** Throws unless the stream can still be answered. */
function unanswered(stream) {
  const exchange = stream[kExchange];
  if (exchange.isClosed) throw http2Error('INVALID_STREAM');
  if (exchange.sentHeaders) throw http2Error('HEADERS_SENT');
  return exchange;
}

export class ServerHttp2Stream extends Http2Stream {
  get pushAllowed() {
    const { isClosed, connection } = this[kExchange];
    return !isClosed && !connection.isClosed && connection.native.setting(ENABLE_PUSH, false) === 1;
  }

  respond(given, options) {
    const exchange = unanswered(this);
    if (options !== undefined) validateObject(options, 'options');
    const headers = copyHeaders(given);
    const status = completeResponse(headers, options?.sendDate ?? true);
    const hasBody = !(options?.endStream || exchange.isHead || forbidsBody(status));
    exchange.respond(headers, fieldsToSend(given, headers), hasBody, Boolean(options?.waitForTrailers));
  }

  respondWithFD(fd, headers, options) {
    load('http2/file.js').respondWithFD(unanswered(this), fd, headers, options);
  }

  respondWithFile(path, headers, options) {
    load('http2/file.js').respondWithFile(unanswered(this), path, headers, options);
  }

  additionalHeaders(given) {
    const exchange = this[kExchange];
    if (exchange.isClosed) throw http2Error('INVALID_STREAM');
    if (exchange.sentHeaders) throw http2Error('HEADERS_AFTER_RESPOND');
    const headers = copyHeaders(given);
    if ((headers[':status'] ?? null) !== null) {
      const status = headers[':status'] | 0;
      if (status === 101) throw http2Error('STATUS_101');
      if (status < 100 || status > 199) throw http2Error('INVALID_INFO_STATUS', headers[':status']);
    }
    const result = exchange.connection.native.inform(exchange.id, fieldsToSend(given, headers));
    exchange.sentInfoHeaders = [...(exchange.sentInfoHeaders ?? []), headers];
    exchange.check(result);
  }

  pushStream(given, second, third) {
    const { id: parentId, isPushed, connection, requestHeaders } = this[kExchange];
    if (!this.pushAllowed) throw http2Error('PUSH_DISABLED');
    if (isPushed) throw http2Error('NESTED_PUSH');
    const [options = {}, callback] = typeof second === 'function' ? [{}, second] : [second, third];
    validateFunction(callback, 'callback');
    validateObject(options, 'options');

    const headers = copyHeaders(given);
    headers[':method'] ??= 'GET';
    if (authorityOf(headers) === undefined) headers[':authority'] = authorityOf(requestHeaders);
    headers[':scheme'] ??= requestHeaders[':scheme'];
    headers[':path'] ??= '/';
    const id = connection.native.promise(parentId, fieldsToSend(given, headers));
    if (id < 0) {
      process.nextTick(callback, libraryError(id));
      return;
    }
    const pushed = openExchange(connection, id, headers, true);
    pushed.isPushed = true;
    if (options.endStream) pushed.omitOutput();
    process.nextTick(callback, null, pushed.stream, headers, 0);
  }

  _write(chunk, encoding, callback) {
    const exchange = this[kExchange];
    if (exchange.sentHeaders === undefined && !exchange.isClosed) this.respond();
    if (exchange.isOutputEnded) callback();
    else exchange.write(chunk, encoding, callback);
  }

  _writev(entries, callback) {
    const exchange = this[kExchange];
    if (exchange.sentHeaders === undefined && !exchange.isClosed) this.respond();
    if (exchange.isOutputEnded) callback();
    else exchange.writeAll(entries, callback);
  }
}

const createStream = stencil(() => new ServerHttp2Stream());

function openExchange(connection, id, headers, isInputEnded) {
  const stream = createStream();
  const exchange = createExchange(connection, stream);
  exchange.requestHeaders = headers;
  exchange.begin(id);
  exchange.timing?.noteHeaders();
  if (isInputEnded) {
    // Nobody listens yet, so `push(null)` would only spend a tick.
    exchange.isInputEnded = true;
    stream._readableState.ended = true;
  }
  if (headers[':method'] === 'HEAD') {
    exchange.isHead = true;
    exchange.omitOutput();
  }
  if (activeChannels.size > 0) {
    publish(exchange, 'created', { headers });
    publish(exchange, 'start', { headers });
  }
  return exchange;
}

/** A client has sent a request. */
export function acceptRequest(connection, id, headers, flags, rawHeaders) {
  const hasEnded = (flags & END_STREAM) !== 0;
  const exchange = openExchange(connection, id, headers, hasEnded);
  const { stream } = exchange;
  exchange.endAfterHeaders = hasEnded;
  connection.session.emit('stream', stream, headers, flags, rawHeaders);
  if (hasEnded && stream._readableState.readableListening)
    signalReadable(stream, stream._readableState, false);
}
