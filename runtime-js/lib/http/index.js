// node:http. Each half is loaded when it is first used, so a server compiles no client.

import { methods } from 'native:http';
import { load } from 'native:loader';
import { defineLazyExports } from '../internal/lazy.js';
import { validateInteger } from '../internal/validators.js';
import { maxHeaderSize, parsers } from './settings.js';
import { STATUS_CODES } from './status-codes.js';

const newRequest = (args) => new (load('http/client/request.js').ClientRequest)(...args);
const globalAgents = () => load('http/client/agent.js').globalAgents;

const http = {
  METHODS: methods().sort(),
  STATUS_CODES,

  createServer: function createServer(options, requestListener) {
    return new (load('http/server/server.js').Server)(options, requestListener);
  },

  request: function request(url, options, callback) {
    return newRequest([url, options, callback]);
  },

  get: function get(url, options, callback) {
    const request = newRequest([url, options, callback]);
    request.end();
    return request;
  },

  _connectionListener(socket) {
    load('http/server/server.js').connectionListener.call(this, socket);
  },

  setMaxIdleHTTPParsers(max) {
    validateInteger(max, 'max', 1);
    parsers.max = max;
  },

  get maxHeaderSize() {
    return maxHeaderSize;
  },

  get globalAgent() {
    return globalAgents().http;
  },

  set globalAgent(agent) {
    globalAgents().http = agent;
  },
};

defineLazyExports(http, 'http/validate.js', ['validateHeaderName', 'validateHeaderValue']);
defineLazyExports(http, 'http/incoming.js', ['IncomingMessage']);
defineLazyExports(http, 'http/outgoing/message.js', ['OutgoingMessage']);
defineLazyExports(http, 'http/server/response.js', ['ServerResponse']);
defineLazyExports(http, 'http/server/server.js', ['Server']);
defineLazyExports(http, 'http/client/request.js', ['ClientRequest']);
defineLazyExports(http, 'http/client/agent.js', ['Agent']);
defineLazyExports(http, 'http/client/global-proxy.js', ['setGlobalProxyFromEnv']);
defineLazyExports(http, 'websocket/index.js', ['WebSocket', 'CloseEvent']);
defineLazyExports(http, 'worker_threads/message-event.js', ['MessageEvent']);

export default http;
