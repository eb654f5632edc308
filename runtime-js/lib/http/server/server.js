// http.Server: its options, its deadlines for slow senders, and how it closes.

import { messageAge } from 'native:http';
import { codedError, outOfRange } from '../../internal/errors.js';
import {
  validateBoolean,
  validateFunction,
  validateInteger,
  validateObject,
} from '../../internal/validators.js';
import { Server as NetServer } from '../../net/server.js';
import { IncomingMessage } from '../incoming.js';
import { parseUniqueHeaders } from '../outgoing/headers.js';
import { adoptParserOptions } from '../settings.js';
import { STATUS_CODES } from '../status-codes.js';
import {
  kConnections,
  kConnectionsCheckingInterval,
  kIncomingMessage,
  kServerResponse,
  kSkipEmptyBodies,
  kUniqueHeaders,
} from '../symbols.js';
import { ServerConnection } from './connection.js';
import { ServerResponse } from './response.js';
import { failConnection } from './socket-events.js';

const kRejection = Symbol.for('nodejs.rejection');

function hasUpgradeListener() {
  return this.listenerCount('upgrade') > 0;
}

function duration(options, name, fallback) {
  if (options[name] !== undefined) validateInteger(options[name], name, 0);
  return options[name] ?? fallback;
}

function option(options, name, validate, fallback) {
  if (options[name] !== undefined) validate(options[name], `options.${name}`);
  return options[name] ?? fallback;
}

/** Checks the options that HTTP and HTTPS servers share, and copies them to `server`. */
export function adoptServerOptions(server, options) {
  adoptParserOptions(server, options, 'options.');
  server.requestTimeout = duration(options, 'requestTimeout', 300_000);
  server.headersTimeout = duration(options, 'headersTimeout', Math.min(60_000, server.requestTimeout));
  if (server.requestTimeout > 0 && server.headersTimeout > server.requestTimeout) {
    throw outOfRange('headersTimeout', '<= requestTimeout', server.headersTimeout);
  }
  server.keepAliveTimeout = duration(options, 'keepAliveTimeout', 5000);
  server.keepAliveTimeoutBuffer = duration(options, 'keepAliveTimeoutBuffer', 1000);
  server.connectionsCheckingInterval = duration(options, 'connectionsCheckingInterval', 30_000);
  server.requireHostHeader = option(options, 'requireHostHeader', validateBoolean, true);
  server.rejectNonStandardBodyWrites = option(options, 'rejectNonStandardBodyWrites', validateBoolean, false);
  server.shouldUpgradeCallback = option(
    options,
    'shouldUpgradeCallback',
    validateFunction,
    hasUpgradeListener,
  );
  server[kSkipEmptyBodies] = option(options, 'optimizeEmptyRequests', validateBoolean, false);
  server[kIncomingMessage] = options.IncomingMessage || IncomingMessage;
  server[kServerResponse] = options.ServerResponse || ServerResponse;
  server[kUniqueHeaders] = parseUniqueHeaders(options.uniqueHeaders);
  server.httpAllowHalfOpen = false;
  server.timeout = 0;
  server.maxHeadersCount = null;
  server.maxRequestsPerSocket = 0;
}

/** Serves HTTP on `socket`, which may be any Duplex. `this` is the server. */
export function connectionListener(socket) {
  new ServerConnection(this, socket);
}

function dropSlowSenders(server) {
  // The head is part of the request, so the smaller limit is always the head's.
  const limits = [server.headersTimeout, server.requestTimeout].map((limit) => Math.max(limit || 0, 0));
  const requestLimit = (limits[1] > 0 && Math.max(...limits)) || Number.POSITIVE_INFINITY;
  const headLimit = Math.min(...limits.filter(Boolean));
  for (const connection of server[kConnections]) {
    const isInBody = connection.incoming && !connection.incoming.complete;
    if (connection.hasExpired || messageAge(connection.reader) <= (isInBody ? requestLimit : headLimit))
      continue;
    connection.hasExpired = true;
    failConnection(connection, codedError(Error, 'ERR_HTTP_REQUEST_TIMEOUT', 'Request timeout'));
  }
}

/** The listener for 'listening'. */
export function trackConnections() {
  this[kConnections] ??= new Set();
  clearInterval(this[kConnectionsCheckingInterval]);
  const interval = setInterval(dropSlowSenders, this.connectionsCheckingInterval, this);
  this[kConnectionsCheckingInterval] = interval.unref();
}

export function prepareToClose(server) {
  server.closeIdleConnections();
  clearInterval(server[kConnectionsCheckingInterval]);
}

/** What HTTP and HTTPS servers both add to their base. */
export const serverMethods = {
  setTimeout(msecs, callback) {
    this.timeout = msecs;
    if (callback) this.on('timeout', callback);
    return this;
  },

  closeAllConnections() {
    for (const { socket } of this[kConnections] ?? []) socket.destroy();
  },

  closeIdleConnections() {
    for (const { socket, reader } of this[kConnections] ?? []) {
      const isAnswering = socket._httpMessage && !socket._httpMessage.finished;
      if (!isAnswering && messageAge(reader) < 0) socket.destroy();
    }
  },

  [Symbol.asyncDispose]() {
    return new Promise((resolve, reject) => this.close((error) => (error ? reject(error) : resolve())));
  },

  [kRejection](error, event, ...args) {
    if (event !== 'request') {
      NetServer.prototype[kRejection].call(this, error, event, ...args);
      return;
    }
    const response = args[1];
    if (response.headersSent || response.writableEnded) {
      response.destroy();
      return;
    }
    for (const name of response.getHeaderNames()) response.removeHeader(name);
    response.statusCode = 500;
    response.end(STATUS_CODES[500]);
  },
};

/** Sorts out `([options][, requestListener])`. */
export function serverArguments(first, second) {
  if (typeof first === 'function') return [{}, first];
  if (first !== undefined && first !== null) validateObject(first, 'options');
  return [first ?? {}, second];
}

export function Server(first, second) {
  if (!(this instanceof Server)) return new Server(first, second);
  const [options, requestListener] = serverArguments(first, second);
  const { noDelay = true, keepAlive, keepAliveInitialDelay, highWaterMark } = options;
  adoptServerOptions(this, options);
  NetServer.call(this, { allowHalfOpen: true, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark });
  if (requestListener) this.on('request', requestListener);
  this.on('connection', connectionListener);
  this.on('listening', trackConnections);
}

Object.setPrototypeOf(Server.prototype, NetServer.prototype);
Object.setPrototypeOf(Server, NetServer);

Object.assign(Server.prototype, serverMethods, {
  close(callback) {
    prepareToClose(this);
    return NetServer.prototype.close.call(this, callback);
  },
});
