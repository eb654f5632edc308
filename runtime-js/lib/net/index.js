// node:net. Many programs load it only for `isIP` or the defaults, so sockets and servers load on first use.

import { load } from 'native:loader';
import { defineLazy, defineLazyExports } from '../internal/lazy.js';
import {
  getDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamily,
  setDefaultAutoSelectFamilyAttemptTimeout,
} from './defaults.js';
import { isIP, isIPv4, isIPv6 } from './ip.js';

function connect(...args) {
  return load('net/connect.js').connect(...args);
}

function createServer(options, connectionListener) {
  const { Server } = load('net/server.js');
  return new Server(options, connectionListener);
}

const net = {
  _createServerHandle: (address, port, addressType, fd, flags) =>
    load('net/bind.js').bindListener({ address, port, addressType, fd, flags }),
  _normalizeArgs: (args) => load('net/arguments.js').normalizeArgs(args),
  connect,
  createConnection: connect,
  createServer,
  isIP,
  isIPv4,
  isIPv6,
  getDefaultAutoSelectFamily,
  setDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout,
};

defineLazyExports(net, 'net/block-list.js', ['BlockList']);
defineLazyExports(net, 'net/socket-address.js', ['SocketAddress']);
defineLazyExports(net, 'net/server.js', ['Server']);
defineLazyExports(net, 'net/socket.js', ['Socket']);
defineLazy(net, 'Stream', () => load('net/socket.js').Socket);

export default net;
