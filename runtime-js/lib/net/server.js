// net.Server: accepting connections, counting them, and closing.

import { activeChannels } from '../diagnostics_channel/active.js';
import EventEmitter from '../events/index.js';
import { codedError, invalidArgType } from '../internal/errors.js';
import { kOwner } from '../internal/owner.js';
import { validateNumber } from '../internal/validators.js';
import { defaultMarks } from '../stream/options.js';
import { validateBlockList } from './arguments.js';
import { checked, socketError } from './errors.js';
import { kListenCall, kPath, listen } from './listen.js';
import { kKeepAlive, kNoDelay, keepAliveSeconds } from './socket-options.js';
import { Socket } from './socket.js';

export function Server(first, second) {
  if (!(this instanceof Server)) return new Server(first, second);
  EventEmitter.call(this);
  const [options, onConnection] = typeof first === 'function' ? [{}, first] : [first ?? {}, second];
  if (typeof options !== 'object') throw invalidArgType('options', 'Object', options);
  const { highWaterMark, blockList } = options;
  if (highWaterMark !== undefined) validateNumber(highWaterMark, 'options.highWaterMark');
  if (blockList) validateBlockList(blockList, 'options.blockList');

  this._connections = 0;
  this._handle = null;
  this._unref = false;
  this._workers = [];
  this.allowHalfOpen = options.allowHalfOpen || false;
  this.pauseOnConnect = Boolean(options.pauseOnConnect);
  this.noDelay = Boolean(options.noDelay);
  this.keepAlive = Boolean(options.keepAlive);
  this.keepAliveInitialDelay = keepAliveSeconds(options);
  this.highWaterMark = highWaterMark >= 0 ? highWaterMark : defaultMarks.bytes;
  if (blockList) this.blockList = blockList;
  if (typeof onConnection === 'function') this.on('connection', onConnection);
}

Object.setPrototypeOf(Server.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Server, EventEmitter);

function describeConnection(handle) {
  const [local, remote] = [{}, {}];
  if (handle.kind !== 'tcp') return undefined;
  handle.getsockname(local);
  handle.getpeername(remote);
  return {
    __proto__: null,
    localAddress: local.address,
    localPort: local.port,
    localFamily: local.family,
    remoteAddress: remote.address,
    remotePort: remote.port,
    remoteFamily: remote.family,
  };
}

function isBlocked(blockList, handle) {
  const peer = describeConnection(handle);
  return peer?.remoteAddress !== undefined && blockList.check(peer.remoteAddress, peer.remoteFamily);
}

/** The listener's `onconnection`. */
function accept(status, handle) {
  const server = this[kOwner];
  if (status < 0) {
    server.emit('error', socketError(status, 'accept'));
    return;
  }
  if (server._connections >= (server.maxConnections ?? Number.POSITIVE_INFINITY)) {
    server.emit('drop', describeConnection(handle));
    handle.close();
    return;
  }
  if (server.blockList && isBlocked(server.blockList, handle)) {
    handle.close();
    return;
  }

  const { allowHalfOpen, pauseOnConnect, highWaterMark } = server;
  const socket = new Socket({ handle, allowHalfOpen, pauseOnCreate: pauseOnConnect, highWaterMark });
  if (server.noDelay) {
    socket[kNoDelay] = true;
    handle.setNoDelay(true);
  }
  if (server.keepAlive) {
    socket[kKeepAlive] = server.keepAliveInitialDelay;
    handle.setKeepAlive(true, server.keepAliveInitialDelay);
  }
  socket.server = server;
  socket._server = server;
  server._connections++;
  server.emit('connection', socket);
  activeChannels.get('net.server.socket')?.publish({ socket });
}

/** Asks each child process that holds sockets of this server, and gives `callback` all the answers. */
function askWorkers(workers, method, callback) {
  const answers = [];
  let hasFailed = false;
  for (const worker of [...workers]) {
    worker[method]((error, answer) => {
      if (hasFailed) return;
      hasFailed = Boolean(error);
      if (error || answers.push(answer) === workers.length) callback(error, answers);
    });
  }
}

Object.assign(Server.prototype, {
  listen(...args) {
    listen(this, args, accept);
    return this;
  },

  address() {
    if (this[kPath]) return this[kPath];
    if (!this._handle) return null;
    const address = {};
    checked(this._handle.getsockname?.(address), 'address');
    return address.address === undefined ? null : address;
  },

  getConnections(callback) {
    const report = (error, counts) => {
      if (error) process.nextTick(callback, error);
      else
        process.nextTick(
          callback,
          null,
          counts.reduce((sum, count) => sum + count, this._connections),
        );
    };
    if (this._workers.length === 0) report(null, []);
    else askWorkers([...this._workers], 'getConnections', report);
    return this;
  },

  close(callback) {
    this[kListenCall] = undefined;
    if (typeof callback === 'function') {
      const notRunning = () =>
        callback(codedError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.'));
      this.once('close', this._handle ? callback : notRunning);
    }
    this._handle?.close();
    this._handle = null;
    if (this._workers.length === 0) {
      this._emitCloseIfDrained();
      return this;
    }
    // The children's sockets count as one more connection.
    this._connections++;
    askWorkers([...this._workers], 'close', () => {
      this._connections--;
      this._emitCloseIfDrained();
    });
    return this;
  },

  _emitCloseIfDrained() {
    if (!this._handle && this._connections === 0) process.nextTick(() => this.emit('close'));
  },

  /**
   * Notes a child process that was sent sockets of this server.
   * @param {EventEmitter & { getConnections(callback): void, close(callback): void }} worker Emits 'exit'.
   */
  _setupWorker(worker) {
    this._workers.push(worker);
    worker.once('exit', () => {
      this._workers = this._workers.filter((other) => other !== worker);
    });
  },

  ref() {
    this._unref = false;
    this._handle?.ref();
    return this;
  },

  unref() {
    this._unref = true;
    this._handle?.unref();
    return this;
  },

  async [Symbol.asyncDispose]() {
    if (!this._handle) return;
    await new Promise((resolve, reject) => this.close((error) => (error ? reject(error) : resolve())));
  },

  [Symbol.for('nodejs.rejection')](error, event, socket) {
    if (event === 'connection') socket.destroy(error);
    else this.emit('error', error);
  },
});

Object.defineProperty(Server.prototype, 'listening', {
  configurable: true,
  enumerable: true,
  get() {
    return Boolean(this._handle);
  },
});
