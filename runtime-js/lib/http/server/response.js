// http.ServerResponse.

import { duplicate, isFieldValue } from 'native:http';
import { load } from 'native:loader';
import { channel, wasAnyActive } from '../../diagnostics_channel/channel.js';
import { codedError, invalidArgValue } from '../../internal/errors.js';
import { headersSent, invalidCharacter } from '../errors.js';
import { addOutgoingFields, bindSocket, markClosed, OutgoingMessage } from '../outgoing/message.js';
import { STATUS_CODES } from '../status-codes.js';
import { kHeaderTable, kNextResponse, kTiming } from '../symbols.js';

const responseCreated = channel('http.server.response.created');

function addResponseFields(response, request) {
  response.req = request;
  response.sendDate = true;
  response._sent100 = false;
  response._expect_continue = false;
  response[kNextResponse] = null;
  response[kTiming] = undefined;
  return response;
}

export function ServerResponse(request, options) {
  OutgoingMessage.call(this, options);
  addResponseFields(this, request);
  if (request.method === 'HEAD') this._hasBody = false;
  if (request.httpVersionMajor < 1 || request.httpVersionMinor < 1) {
    this.useChunkedEncodingByDefault = /\bchunked\b/i.test(request.headers.te);
    this.shouldKeepAlive = false;
  }
  if (responseCreated.hasSubscribers) responseCreated.publish({ request, response: this });
}

Object.setPrototypeOf(ServerResponse.prototype, OutgoingMessage.prototype);
Object.setPrototypeOf(ServerResponse, OutgoingMessage);

export function closeResponse(response) {
  if (response._closed) return;
  markClosed(response);
  response.emit('close');
}

function onSocketClose() {
  if (this._httpMessage) closeResponse(this._httpMessage);
}

function checkedStatus(given) {
  const status = given | 0;
  if (status >= 100 && status <= 999) return status;
  const shown = typeof given === 'string' ? given : load('util/format.js').format('%s', given);
  throw codedError(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${shown}`);
}

/** Lets the headers that `writeHead` was given replace those that were set before. */
function mergeHeaders(response, headers) {
  if (!Array.isArray(headers)) {
    for (const name of Object.keys(headers)) if (name) response.setHeader(name, headers[name]);
    return;
  }
  if (headers.length % 2 !== 0) throw invalidArgValue('headers', headers);
  // A list may repeat a name, and then all of its values count.
  for (let i = 0; i < headers.length; i += 2) response.removeHeader(headers[i]);
  for (let i = 0; i < headers.length; i += 2)
    if (headers[i]) response.appendHeader(headers[i], headers[i + 1]);
}

// A server gives the same status time after time, so the last line is kept.
let lastStatus;
let lastReason;
let lastLine;

function rememberStatusLine(status, reason) {
  const text = `${reason}`;
  if (!isFieldValue(text)) throw invalidCharacter('statusMessage');
  lastLine = `HTTP/1.1 ${status} ${text}\r\n`;
  lastStatus = status;
  lastReason = text;
}

Object.assign(ServerResponse.prototype, {
  statusCode: 200,
  statusMessage: undefined,

  writeHead(statusCode, reasonOrHeaders, lastArgument) {
    if (this._header) throw headersSent('write');
    const status = statusCode === 200 ? 200 : checkedStatus(statusCode);
    let headers = lastArgument;
    if (typeof reasonOrHeaders === 'string') {
      this.statusMessage = reasonOrHeaders;
    } else {
      this.statusMessage ||= STATUS_CODES[status] || 'unknown';
      headers ??= reasonOrHeaders;
    }
    this.statusCode = status;

    if (this[kHeaderTable]) {
      if (headers) mergeHeaders(this, headers);
      headers = this[kHeaderTable];
    } else if (headers?.length % 2 === 1 && Array.isArray(headers) && !Array.isArray(headers[0])) {
      throw invalidArgValue('headers', headers);
    }
    if (status !== lastStatus || this.statusMessage !== lastReason)
      rememberStatusLine(status, this.statusMessage);
    if (status < 200 || status === 204 || status === 304) this._hasBody = false;
    // The client may still send the body that it was never asked for, or may not.
    if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
    this._storeHeader(lastLine, headers);
    return this;
  },

  _implicitHeader() {
    this.writeHead(this.statusCode);
  },

  writeContinue(callback) {
    this._writeRaw('HTTP/1.1 100 Continue\r\n\r\n', 'latin1', callback);
    this._sent100 = true;
  },

  writeProcessing(callback) {
    this._writeRaw('HTTP/1.1 102 Processing\r\n\r\n', 'latin1', callback);
  },

  writeEarlyHints(hints, callback) {
    const head = load('http/server/early-hints.js').renderEarlyHints(hints);
    if (head) this._writeRaw(head, 'latin1', callback);
  },

  assignSocket(socket) {
    if (socket._httpMessage) {
      throw codedError(Error, 'ERR_HTTP_SOCKET_ASSIGNED', 'ServerResponse has an already assigned socket');
    }
    socket.on('close', onSocketClose);
    bindSocket(this, socket);
    this.emit('socket', socket);
    this._flush();
  },

  detachSocket(socket) {
    socket.removeListener('close', onSocketClose);
    socket._httpMessage = null;
    this.socket = null;
  },
});

ServerResponse.prototype.writeHeader = ServerResponse.prototype.writeHead;

const model = addResponseFields(addOutgoingFields(Object.create(ServerResponse.prototype)), null);
model.statusCode = 200;
model.statusMessage = undefined;

/** What `new ServerResponse(request)` gives for an HTTP/1.1 request, as one copy of a model. */
export function createResponse(request) {
  const response = duplicate(model);
  response.req = request;
  if (request.method === 'HEAD') response._hasBody = false;
  if (wasAnyActive && responseCreated.hasSubscribers) responseCreated.publish({ request, response });
  return response;
}
