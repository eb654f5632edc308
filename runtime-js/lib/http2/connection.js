// One HTTP/2 connection, between its socket and the `Http2Session` that a program holds.
// The native session calls the `on…` methods, each through the door.

import * as binding from 'native:http2';
import { globalTimers } from 'native:timers';
import { socketClosed, socketError } from '../net/errors.js';
import { Control } from './control.js';
import { CANCEL, http2Error, libraryError, NO_ERROR, REFUSED_STREAM, streamCancelled } from './errors.js';
import { runInFrame } from './frame.js';
import { debug, SessionTiming } from './observers.js';
import { closeQuietly, finishLastChunk } from './shortcuts.js';
import { sensitiveHeaders } from './symbols.js';
import { claimSocket, releaseSocket, takeHandle } from './transport.js';

const END_STREAM = 1;
/** So that a server cannot fill a client's memory with ORIGIN frames. */
const MAX_ORIGINS = 1024;

function originOf({ servername, remoteAddress, remoteFamily, remotePort }) {
  const host = servername || (remoteFamily === 'IPv6' ? `[${remoteAddress}]` : remoteAddress);
  return `https://${host}${remotePort === undefined || remotePort === 443 ? '' : `:${remotePort}`}`;
}

/** nghttp2 has framed a stream's last chunk, and closed the stream. */
function finishAndClose(exchange, code) {
  let isRetired = false;
  try {
    const wasHeard = runInFrame(exchange.writerFrame, finishLastChunk, exchange);
    isRetired = !wasHeard && code === NO_ERROR && closeQuietly(exchange);
  } finally {
    // After the ticks of the listeners for 'finish', even if one has thrown.
    if (!isRetired) process.nextTick(() => exchange.stream.destroyed || exchange.retire(code));
  }
}

/**
 * @typedef {object} Role What differs between a client and a server.
 * @property {'client' | 'server'} side
 * @property {(connection: Connection, id: number, headers: object, flags: number, raw: string[]) => void} acceptStream
 * @property {(exchange: object, headers: object, flags: number, raw: string[]) => void} [acceptResponse]
 */

export class Connection {
  /** Absent until the socket has connected. */
  native;
  /** The streams that are not destroyed, by id. */
  exchanges = new Map();
  /** The requests that wait for the socket to connect, each with what sends it. */
  unsentRequests = new Map();
  /** What else waits for that. */
  #unsentFrames = [];
  isClosed = false;
  isDestroyed = false;
  /** The socket has closed, and the session lasts only until its responses have been read. */
  #outlivesSocket = false;
  /** The reset that a write met. It waits until what the peer had sent has been read. */
  #reset;
  /** The peer's last GOAWAY. */
  goaway;
  /** The code that a session's failure gives its streams. */
  failureCode = NO_ERROR;
  idleLimit = 0;
  encrypted;
  alpnProtocol;
  /** For a client: its default authority and scheme, and over TLS the origins that the server answers for. */
  target;
  origins;
  socketView;
  timing = SessionTiming.start();
  #role;

  /** @param {Role} role */
  constructor(session, role, duplex, options) {
    this.session = session;
    this.#role = role;
    this.side = role.side;
    this.isServer = role.side === 'server';
    this.options = options;
    this.duplex = duplex;
    this.socket = claimSocket(duplex);
    this.control = new Control(this);
  }

  start() {
    const { socket, duplex } = this;
    socket.on('error', (error) => this.#onSocketError(error));
    socket.on('close', () => this.#onSocketClose());
    socket.on('timeout', () => {
      if (this.idleLimit > 0 && !this.isDestroyed) this.session._onTimeout();
    });
    if (duplex.connecting || duplex.secureConnecting) {
      const event = duplex.encrypted
        ? duplex._tlsOptions?.isServer
          ? 'secure'
          : 'secureConnect'
        : 'connect';
      duplex.once(event, () => this.#open());
    } else {
      this.#open();
    }
  }

  #open() {
    const { session, socket, duplex } = this;
    if (this.isDestroyed || socket.destroyed) return;
    this.encrypted = Boolean(duplex.encrypted);
    this.alpnProtocol = this.encrypted ? duplex.alpnProtocol : 'h2c';
    if (this.encrypted) this.origins = new Set([originOf(duplex)]);
    this.native = new binding.Session(
      takeHandle(socket),
      this,
      this.isServer,
      this.options,
      sensitiveHeaders,
    );
    debug?.('%s session opened', this.side);
    process.nextTick(() => session.emit('connect', session, socket));
    this.control.sendFirstSettings();
    for (const send of this.#unsentFrames.splice(0)) if (!this.isDestroyed) send();
    for (const [exchange, send] of this.unsentRequests) {
      this.unsentRequests.delete(exchange);
      send();
    }
    this.#closeIfIdle();
  }

  /** Runs `send`, which needs the native session, now or once there is one. */
  whenOpen(send) {
    if (this.native) send();
    else this.#unsentFrames.push(send);
  }

  forget(exchange) {
    if (exchange.id === undefined) this.unsentRequests.delete(exchange);
    else this.exchanges.delete(exchange.id);
    if (this.isClosed) this.#closeIfIdle();
  }

  close() {
    if (this.isClosed || this.isDestroyed) return;
    this.isClosed = true;
    this.whenOpen(() => this.native.goaway(NO_ERROR, 0));
    this.#closeIfIdle();
  }

  get #isSpent() {
    return this.isClosed && !this.isDestroyed && this.exchanges.size === 0 && this.unsentRequests.size === 0;
  }

  #closeIfIdle() {
    if (!this.#isSpent) return;
    // The last stream's 'close' comes first.
    if (this.#outlivesSocket) globalTimers.setImmediate(() => this.session.destroy());
    else if (this.native) this.native.awaitFlush();
    else this.session.destroy();
  }

  /** @param {number} code For the peer. @param {(exchange: object) => boolean} [isSpared] */
  destroy(error, code, isSpared) {
    if (this.isDestroyed) return;
    this.isDestroyed = true;
    this.failureCode ||= code;
    debug?.('%s session destroyed with code %d', this.side, code);
    const { session, socket, native } = this;
    if (native) this.timing?.report(this);
    native?.destroy(code);
    for (const { stream } of this.unsentRequests.keys()) stream.destroy(streamCancelled(error));
    for (const exchange of this.exchanges.values()) if (!isSpared?.(exchange)) exchange.stream.destroy(error);
    this.control.cancelPings();

    const announce = () => {
      if (error) session.emit('error', error);
      session.emit('close');
    };
    if (socket.destroyed) process.nextTick(announce);
    else releaseSocket(socket.once('close', announce), this.isClosed && !error);
  }

  #onSocketError(error) {
    // A peer that has said goodbye may reset the connection, and a failed write says only that the peer has gone.
    const isWriteError = error.syscall === 'write' || error.code === 'ERR_STREAM_DESTROYED';
    if (isWriteError && error.code === 'ECONNRESET') this.onReset(error.errno);
    if (isWriteError || (error.code === 'ECONNRESET' && this.goaway)) this.#onSocketClose();
    else this.session.destroy(error);
  }

  /** Whether a client's graceful close waits for nothing but the program. A server lets no peer pin a session so. */
  get #awaitsOnlyReaders() {
    const { isClosed, isServer, exchanges } = this;
    return isClosed && !isServer && exchanges.size > 0 && exchanges.values().every(({ isGone }) => isGone);
  }

  #onSocketClose() {
    if (this.isDestroyed) return;
    if (this.#awaitsOnlyReaders) {
      this.#outlivesSocket = true;
      this.control.cancelPings();
      return;
    }
    // A response that a reset has cut must not look whole.
    if (this.#reset && !this.goaway && this.exchanges.values().some(({ isGone }) => !isGone)) {
      this.session.destroy(this.#reset);
      return;
    }
    const error = this.native ? undefined : socketClosed();
    for (const { stream } of this.exchanges.values()) stream.close(CANCEL);
    this.isClosed = true;
    this.destroy(error, NO_ERROR, (exchange) => exchange.isBeingDrained);
  }

  onStream(id, headers, flags, raw) {
    if (this.isClosed) this.native.reset(id, REFUSED_STREAM);
    else this.#role.acceptStream(this, id, headers, flags, raw);
  }

  onHeaders(id, headers, flags, raw) {
    const exchange = this.exchanges.get(id);
    if (!exchange) return;
    exchange.timer?.refresh();
    try {
      if (headers[':status'] === undefined) exchange.stream.emit('trailers', headers, flags, raw);
      else this.#role.acceptResponse(exchange, headers, flags, raw);
    } finally {
      if (flags & END_STREAM) exchange.endInput();
    }
  }

  onData(id, chunk) {
    this.exchanges.get(id)?.receive(chunk);
  }

  onEnd(id) {
    const exchange = this.exchanges.get(id);
    exchange?.endInput();
    // Without this, an empty body would end only for a program that reads.
    exchange?.stream.read(0);
  }

  onWritten(id) {
    this.exchanges.get(id)?.finishWrite();
  }

  onWantsTrailers(id) {
    this.exchanges.get(id)?.offerTrailers();
  }

  onClosed(id, code, wasWritten) {
    const exchange = this.exchanges.get(id);
    if (!exchange) return;
    if (!wasWritten) exchange.retire(code);
    // As on Node, a bare stream closes in its writer's async context, and a response in the stream's own.
    else if (exchange.response) finishAndClose(exchange, code);
    else runInFrame(exchange.writerFrame, finishAndClose, exchange, code);
  }

  onNotSent(id, type, code) {
    const stream = this.exchanges.get(id)?.stream;
    (stream ?? this.session).emit('frameError', type, code, id);
    // By then nghttp2 has closed a stream that never began, with a code of its own.
    globalTimers.setImmediate(() => {
      stream?.close(code);
      this.close();
    });
  }

  onSettings(entries) {
    this.control.receiveSettings(entries);
  }

  onSettingsAck() {
    this.control.receiveSettingsAck();
  }

  onPing(payload) {
    this.session.emit('ping', payload);
  }

  onPingAck(payload) {
    this.control.receivePingAck(payload);
  }

  onGoaway(code, lastStreamID, data) {
    this.goaway = { code, lastStreamID };
    this.failureCode = code;
    this.session.emit('goaway', code, lastStreamID, data);
    if (code === NO_ERROR) this.session.close();
    else this.session.destroy(http2Error('SESSION_ERROR', code), NO_ERROR);
  }

  onAlternative(alternative, origin, id) {
    this.session.emit('altsvc', alternative, origin, id);
  }

  onOrigins(origins) {
    if (!this.origins) return;
    for (const origin of origins) if (this.origins.size < MAX_ORIGINS) this.origins.add(origin);
    this.session.emit('origin', origins);
  }

  onReset(errno) {
    if (!this.isServer) this.#reset = socketError(errno, 'read');
  }

  onFlushed() {
    if (this.#isSpent) this.session.destroy();
  }

  onFault(errno, hasTooManyInvalidFrames) {
    this.session.destroy(
      hasTooManyInvalidFrames ? http2Error('TOO_MANY_INVALID_FRAMES') : libraryError(errno),
    );
  }
}
