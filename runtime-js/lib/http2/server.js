// `Http2Server`, and what it shares with the secure one.

import { load } from 'native:loader';
import { STATUS_CODES } from '../http/status-codes.js';
import { validateFunction, validateObject } from '../internal/validators.js';
import { Server as NetServer } from '../net/server.js';
import { sessionOptions } from './options.js';
import { ServerHttp2Session } from './server-session.js';
import { settingEntries } from './settings.js';
import { kOptions, kRejection } from './symbols.js';

const kSessions = Symbol('sessions');

export const performServerHandshake = (socket, options) =>
  new ServerHttp2Session(socket, sessionOptions(options));

/** Serves HTTP/2 on `socket`, which may be any Duplex. */
export function acceptSession(server, socket) {
  const options = server[kOptions];
  const session = new ServerHttp2Session(socket, options, server);
  server[kSessions].add(session);
  session.on('stream', (stream, headers, flags, raw) => server.emit('stream', stream, headers, flags, raw));
  session.on('error', (error) => server.emit('sessionError', error, session));
  session.on('close', () => server[kSessions].delete(session));
  if (server.timeout)
    session.setTimeout(server.timeout, () => server.emit('timeout', session) || session.destroy());
  if (Array.isArray(options.origins) && session.encrypted) session.origin(...options.origins);
  server.emit('session', session);
}

/** Requests and responses are made only for a server that has a use for them. */
function offerCompatibility(event) {
  if (event !== 'request') return;
  this.off('newListener', offerCompatibility);
  this.on('stream', load('http2/compat/serve.js').serveStream);
}

/** Finishes the constructor of either server. */
export function prepareServer(server, options, onRequest) {
  server[kOptions] = options;
  server[kSessions] = new Set();
  server.timeout = 0;
  server.on('newListener', offerCompatibility);
  if (typeof onRequest === 'function') server.on('request', onRequest);
}

export function closeSessions(server) {
  for (const session of server[kSessions]) session.close();
}

function answerFailure(response) {
  if (response.headersSent || response.writableEnded) return response.destroy();
  for (const name of response.getHeaderNames()) response.removeHeader(name);
  response.statusCode = 500;
  response.end(STATUS_CODES[500]);
}

export const serverMethods = {
  setTimeout(msecs, callback) {
    this.timeout = msecs;
    if (callback === undefined) return this;
    validateFunction(callback, 'callback');
    return this.on('timeout', callback);
  },

  updateSettings(settings) {
    validateObject(settings, 'settings');
    settingEntries(settings);
    this[kOptions].settings = { ...this[kOptions].settings, ...settings };
  },

  [kRejection](error, event, subject, response) {
    if (event === 'request') answerFailure(response);
    else if (event === 'secureConnection') subject.destroy(error);
    else if (event !== 'stream') NetServer.prototype[kRejection].call(this, error, event, subject);
    else if (subject.headersSent || subject.closed) subject.destroy(error);
    else subject.respond({ ':status': 500 }, { endStream: true });
  },
};

export class Http2Server extends NetServer {
  constructor(first, second) {
    const [given, onRequest] = typeof first === 'function' ? [{}, first] : [first, second];
    const options = sessionOptions(given);
    super(options, (socket) => acceptSession(this, socket));
    prepareServer(this, options, onRequest);
  }

  close(callback) {
    super.close(callback);
    closeSessions(this);
    return this;
  }
}

Object.assign(Http2Server.prototype, serverMethods);
