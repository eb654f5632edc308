import { ServerResponse } from '../http/server/response.js';
import { connectionListener, Server } from '../http/server/server.js';
import { STATUS_CODES } from '../http/status-codes.js';
import { kConnectionsCheckingInterval, kServerResponse } from '../http/symbols.js';

export default {
  STATUS_CODES,
  Server,
  ServerResponse,
  _connectionListener: connectionListener,
  kConnectionsCheckingInterval,
  kServerResponse,
};
