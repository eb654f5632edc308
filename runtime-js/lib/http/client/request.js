// http.ClientRequest.

import { currentFrame } from 'native:async_context';
import { load } from 'native:loader';
import { channel } from '../../diagnostics_channel/channel.js';
import { validateFunction } from '../../internal/validators.js';
import { connect } from '../../net/connect.js';
import { startEntry } from '../../perf_hooks/node-entries.js';
import { headersSent } from '../errors.js';
import { parseUniqueHeaders } from '../outgoing/headers.js';
import { OutgoingMessage } from '../outgoing/message.js';
import { adoptParserOptions } from '../settings.js';
import {
  kEarlyError,
  kErrored,
  kFrame,
  kHeaderTable,
  kIsFetch,
  kProxy,
  kTiming,
  kUniqueHeaders,
} from '../symbols.js';
import { globalAgents, once } from './agent.js';
import { failRequest, offerSocket, watchTimeout } from './connection.js';
import {
  authority,
  basicCredentials,
  checkedHost,
  checkedMethod,
  checkedPath,
  checkedProtocol,
  checkedTimeout,
  chooseAgent,
  requestArguments,
} from './options.js';

const requestCreated = channel('http.client.request.created');
const requestStart = channel('http.client.request.start');

const USUALLY_BODILESS = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT']);
const kPath = Symbol('path');

const requestLine = (request) => `${request.method} ${request.path} HTTP/1.1\r\n`;

function applyHeaders(request, options, defaultPort) {
  const { headers, setDefaultHeaders = true, setHost = setDefaultHeaders } = options;
  request[kUniqueHeaders] = parseUniqueHeaders(options.uniqueHeaders);
  if (!setDefaultHeaders) {
    request._removedConnection = true;
    request._removedContLen = true;
    request._removedTE = true;
  }
  // A list is the whole head, as `rawHeaders` is, so nothing is added to it.
  const isComplete = Array.isArray(headers);
  if (!isComplete) {
    for (const name of Object.keys(headers || {})) request.setHeader(name, headers[name]);
    if (setHost && !request.getHeader('host')) {
      request.setHeader('Host', authority(request.host, options.port, defaultPort));
    }
    if (options.auth && !request.getHeader('authorization')) {
      request.setHeader('Authorization', basicCredentials(options.auth));
    }
  }
  const list = request.agent?.[kProxy]?.redirect(request, options, defaultPort);
  if (isComplete) request._storeHeader(requestLine(request), list ?? headers);
  else if (request.getHeader('expect')) request._implicitHeader();
}

function connectWithoutAgent(request, options) {
  const target = { ...options, path: options.socketPath };
  if (typeof options.createConnection !== 'function') {
    request.onSocket(connect(target));
    return;
  }
  const onCreated = once((error, socket) => {
    if (error) process.nextTick(failRequest, request, error);
    else request.onSocket(socket);
  });
  try {
    const socket = options.createConnection(target, onCreated);
    if (socket) onCreated(null, socket);
  } catch (error) {
    onCreated(error);
  }
}

export function ClientRequest(first, second, third) {
  OutgoingMessage.call(this);
  const [{ signal, ...options }, callback] = requestArguments(first, second, third);
  const defaultAgent = options._defaultAgent || globalAgents.http;
  const agent = chooseAgent(options, defaultAgent);
  const defaultPort = options.defaultPort || agent?.defaultPort;
  this.agent = agent;
  this.path = options.path || '/';
  this.protocol = checkedProtocol(options, agent, defaultAgent);
  options.port ||= defaultPort || 80;
  options.host = checkedHost(options);
  this.host = options.host;
  this.socketPath = options.socketPath;
  if (options.timeout !== undefined) this.timeout = checkedTimeout(options.timeout, 'timeout');
  if (options[kIsFetch]) this[kIsFetch] = true;
  this.method = this[kIsFetch] ? options.method : checkedMethod(options.method);
  adoptParserOptions(this, options, 'options.');

  this.useChunkedEncodingByDefault = !USUALLY_BODILESS.has(this.method);
  // Without an agent that keeps sockets or queues for them, nobody would use the connection again.
  this.shouldKeepAlive = Boolean(agent && (agent.keepAlive || Number.isFinite(agent.maxSockets)));
  this._last = !this.shouldKeepAlive;
  this.res = null;
  this.parser = null;
  this.aborted = false;
  this.timeoutCb = null;
  this.upgradeOrConnect = false;
  this.maxHeadersCount = null;
  this.reusedSocket = false;
  this[kFrame] = currentFrame();
  if (signal) load('stream/abort.js').addAbortSignal(signal, this);
  if (callback) this.once('response', callback);
  applyHeaders(this, options, defaultPort);

  if (agent) agent.addRequest(this, options);
  else connectWithoutAgent(this, options);
  if (requestCreated.hasSubscribers && !this[kIsFetch]) requestCreated.publish({ request: this });
}

Object.setPrototypeOf(ClientRequest.prototype, OutgoingMessage.prototype);
Object.setPrototypeOf(ClientRequest, OutgoingMessage);

Object.defineProperty(ClientRequest.prototype, 'path', {
  configurable: true,
  enumerable: true,
  get() {
    return this[kPath];
  },
  set(path) {
    this[kPath] = checkedPath(path);
  },
});

/** Calls `action` with the request's socket, once there is one and it is connected. */
function whenConnected(request, action) {
  const withSocket = (socket) => {
    if (socket.connecting) socket.once('connect', () => action(socket));
    else action(socket);
  };
  if (request.socket) withSocket(request.socket);
  else request.once('socket', withSocket);
}

Object.assign(ClientRequest.prototype, {
  _implicitHeader() {
    if (this._header) throw headersSent('render');
    this._storeHeader(requestLine(this), this[kHeaderTable]);
  },

  _finish() {
    OutgoingMessage.prototype._finish.call(this);
    this[kTiming] = startEntry('http', 'HttpClient');
    if (requestStart.hasSubscribers && !this[kIsFetch]) requestStart.publish({ request: this });
  },

  onSocket(socket, error) {
    offerSocket(this, socket, error);
  },

  abort() {
    if (!this.aborted) process.nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  },

  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    if (error) this[kErrored] = error;
    this.res?._dump();
    if (this.socket) this.socket.destroy(error);
    else this[kEarlyError] = error;
    return this;
  },

  setTimeout(msecs, callback) {
    if (this._ended) return this;
    const timeout = checkedTimeout(msecs, 'msecs');
    watchTimeout(this);
    if (callback !== undefined && callback !== null) {
      validateFunction(callback, 'listener');
      this.once('timeout', callback);
    }
    whenConnected(this, (socket) => socket.setTimeout(timeout));
    return this;
  },

  clearTimeout(callback) {
    this.setTimeout(0, callback);
  },

  setNoDelay(noDelay) {
    whenConnected(this, (socket) => socket.setNoDelay(noDelay));
  },

  setSocketKeepAlive(enable, initialDelay) {
    whenConnected(this, (socket) => socket.setKeepAlive(enable, initialDelay));
  },

  _ended: false,
});
