// `ClientHttp2Stream`: a request and its response, or a response that the server pushes.

import { currentFrame } from 'native:async_context';
import * as binding from 'native:http2';
import { load } from 'native:loader';
import { activeChannels } from '../diagnostics_channel/active.js';
import { abortError } from '../internal/errors.js';
import {
  validateAbortSignal,
  validateBoolean,
  validateNumber,
  validateObject,
} from '../internal/validators.js';
import { warnDeprecated } from '../util/deprecate.js';
import { http2Error, libraryError } from './errors.js';
import { createExchange } from './exchange.js';
import { runInFrame } from './frame.js';
import { authorityOf, copyHeaders, fieldsToSend } from './headers.js';
import { publish } from './observers.js';
import { stencil } from './stencil.js';
import { Http2Stream } from './stream.js';
import { sensitiveHeaders } from './symbols.js';

const END_STREAM = 1;
const MISDIRECTED = 421;

export class ClientHttp2Stream extends Http2Stream {}

const createStream = stencil(() => new ClientHttp2Stream());

function completeRequest(headers, { authority, scheme }) {
  headers[':method'] ??= 'GET';
  if (headers[':method'] !== 'CONNECT' || headers[':protocol'] !== undefined) {
    if (authorityOf(headers) === undefined) headers[':authority'] = authority;
    headers[':scheme'] ??= scheme;
    headers[':path'] ??= '/';
    return;
  }
  if (headers[':authority'] === undefined) throw http2Error('CONNECT_AUTHORITY');
  if (headers[':scheme'] !== undefined) throw http2Error('CONNECT_SCHEME');
  if (headers[':path'] !== undefined) throw http2Error('CONNECT_PATH');
}

function checkOptions(options) {
  validateObject(options, 'options');
  const { endStream, exclusive, parent, signal, silent, weight } = options;
  if (endStream !== undefined) validateBoolean(endStream, 'options.endStream');
  if (exclusive !== undefined) validateBoolean(exclusive, 'options.exclusive');
  if (silent !== undefined) validateBoolean(silent, 'options.silent');
  if (parent !== undefined) validateNumber(parent, 'options.parent', 0);
  if (signal) validateAbortSignal(signal);
  if (weight !== undefined)
    warnDeprecated('Priority signaling has been deprecated as of RFC 9113.', 'DEP0194');
}

function abortWith(signal, stream) {
  const abort = () => stream.destroy(abortError(signal));
  if (signal.aborted) return abort();
  const subscription = load('events/helpers.js').addAbortListener(signal, abort);
  stream.once('close', () => subscription[Symbol.dispose]());
}

function begin(exchange, id, awaitsTrailers) {
  if (id < 0) return exchange.stream.destroy(libraryError(id));
  exchange.begin(id);
  if (awaitsTrailers) exchange.expectTrailers();
  if (activeChannels.size > 0) publish(exchange, 'start', { headers: exchange.sentHeaders });
}

/** The request keeps the async context of its caller, not that of whatever finishes connecting. */
function sendOnceConnected(exchange, fields, hasBody, awaitsTrailers) {
  const { connection, stream } = exchange;
  const frame = currentFrame();
  const send = () => {
    if (connection.isClosed) return stream.destroy(http2Error('GOAWAY_SESSION'));
    begin(exchange, connection.native.request(fields, hasBody), awaitsTrailers);
    if (stream.destroyed) return;
    for (const call of exchange.deferred.splice(0)) call();
    exchange.deferred = null;
    stream.uncork();
    stream.emit('ready');
  };
  exchange.deferred = [];
  stream.cork();
  connection.unsentRequests.set(exchange, () => runInFrame(frame, send));
}

/** `session.request`. */
export function sendRequest(connection, given, options) {
  const headers = copyHeaders(given);
  completeRequest(headers, connection.target);
  if (options !== undefined) checkOptions(options);
  const method = headers[':method'];
  const hasBody = !(options?.endStream ?? (method === 'GET' || method === 'HEAD' || method === 'DELETE'));
  const awaitsTrailers = hasBody && Boolean(options?.waitForTrailers);
  const fields = fieldsToSend(given, headers);
  // Either call throws for a bad header, before there is a stream.
  const id = connection.native
    ? connection.native.request(fields, hasBody)
    : binding.checkRequest(fields, connection.options, sensitiveHeaders);

  const stream = createStream();
  const exchange = createExchange(connection, stream);
  exchange.requestHeaders = headers;
  exchange.sentHeaders = headers;
  exchange.isHead = method === 'HEAD';
  if (id === undefined) sendOnceConnected(exchange, fields, hasBody, awaitsTrailers);
  else begin(exchange, id, awaitsTrailers);
  if (!hasBody) exchange.omitOutput();
  if (options?.signal) abortWith(options.signal, stream);
  if (activeChannels.size > 0) publish(exchange, 'created', { headers });
  return stream;
}

/** The server has promised to push a response. */
export function acceptPromise(connection, id, headers, flags, rawHeaders) {
  const exchange = createExchange(connection, createStream());
  exchange.requestHeaders = headers;
  exchange.isPushed = true;
  exchange.begin(id);
  exchange.omitOutput();
  publish(exchange, 'created', { headers });
  publish(exchange, 'start', { headers });
  connection.session.emit('stream', exchange.stream, headers, flags, rawHeaders);
}

/** A block of headers with a status has come. */
export function acceptResponse(exchange, headers, flags, rawHeaders) {
  const { stream, requestHeaders, connection } = exchange;
  const status = headers[':status'];
  exchange.timing?.noteHeaders();
  if (status < 200) {
    if (status === 100) stream.emit('continue');
    stream.emit('headers', headers, flags, rawHeaders);
    return;
  }
  if (status === MISDIRECTED)
    connection.origins?.delete(`${requestHeaders[':scheme']}://${authorityOf(requestHeaders)}`);
  exchange.endAfterHeaders = (flags & END_STREAM) !== 0;
  if (activeChannels.size > 0) publish(exchange, 'finish', { headers, flags });
  stream.emit(exchange.isPushed ? 'push' : 'response', headers, flags, rawHeaders);
}
