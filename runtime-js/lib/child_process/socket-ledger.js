// A server still counts the connections that it has sent to another process, and waits for them to close.

import EventEmitter from '../events/index.js';
import { codedError } from '../internal/errors.js';

const ignore = () => {};

/** For each end of a channel, by server: what was sent there. */
const sent = new WeakMap();
/** For each end of a channel, by the server's key: the open sockets that came from there. */
const received = new WeakMap();

/** What a server sees of the process that holds some of its sockets. */
class Holder extends EventEmitter {
  #target;
  #key;

  constructor(target, key) {
    super();
    this.#target = target;
    this.#key = key;
    target.once('exit', () => this.emit('exit'));
  }

  #ask(question, answer, callback) {
    const target = this.#target;
    const finish = (error, count) => {
      target.off('internalMessage', onMessage).off('disconnect', onDisconnect);
      callback(error, count);
    };
    const onDisconnect = () =>
      finish(codedError(Error, 'ERR_CHILD_CLOSED_BEFORE_REPLY', 'Child closed before reply received'));
    const onMessage = (message) => {
      if (message.cmd === answer && message.key === this.#key) finish(null, message.count);
    };
    if (!target.connected) return onDisconnect();
    target.on('internalMessage', onMessage).once('disconnect', onDisconnect);
    target.send({ cmd: question, key: this.#key }, ignore);
  }

  getConnections(callback) {
    this.#ask('NODE_SOCKET_GET_COUNT', 'NODE_SOCKET_COUNT', callback);
  }

  close(callback) {
    this.#ask('NODE_SOCKET_NOTIFY_CLOSE', 'NODE_SOCKET_ALL_CLOSED', callback);
  }
}

/** Returns the key under which the other process keeps the sockets of `server`. */
export function noteSent(target, server) {
  if (!sent.has(target)) sent.set(target, new WeakSet());
  if (!sent.get(target).has(server)) {
    sent.get(target).add(server);
    server._setupWorker(new Holder(target, server._connectionKey));
  }
  return server._connectionKey;
}

function keepCount(target, key) {
  const tally = { open: 0, onEmpty: ignore };
  target.on('internalMessage', (message) => {
    if (message.key !== key) return;
    if (message.cmd === 'NODE_SOCKET_GET_COUNT')
      target.send({ cmd: 'NODE_SOCKET_COUNT', key, count: tally.open }, ignore);
    if (message.cmd !== 'NODE_SOCKET_NOTIFY_CLOSE') return;
    tally.onEmpty = () => target.send({ cmd: 'NODE_SOCKET_ALL_CLOSED', key }, ignore);
    if (tally.open === 0) tally.onEmpty();
  });
  return tally;
}

export function noteReceived(target, key, socket) {
  if (!received.has(target)) received.set(target, new Map());
  const tallies = received.get(target);
  if (!tallies.has(key)) tallies.set(key, keepCount(target, key));
  const tally = tallies.get(key);
  tally.open++;
  socket.once('close', () => {
    if (--tally.open === 0) tally.onEmpty();
  });
}
