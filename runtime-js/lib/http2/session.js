// `Http2Session`: what a client's sessions and a server's have in common.

import { load } from 'native:loader';
import EventEmitter from '../events/index.js';
import { outOfRange } from '../internal/errors.js';
import { validateBuffer, validateFunction, validateInt32, validateNumber } from '../internal/validators.js';
import { Connection } from './connection.js';
import { http2Error, INTERNAL_ERROR, libraryError, NO_ERROR } from './errors.js';
import { settingEntries } from './settings.js';
import { adoptTimeout } from './stream.js';
import { kConnection, kInspect, kRejection } from './symbols.js';
import { viewSocket } from './transport.js';

const MAX_STREAM_ID = 2 ** 32 - 1;
const PING_SIZE = 8;

/** The connection of a session that is not destroyed. */
export function usable(session) {
  if (session.destroyed) throw http2Error('INVALID_SESSION');
  return session[kConnection];
}

const isOpen = ({ native, isDestroyed }) => native !== undefined && !isDestroyed;

export class Http2Session extends EventEmitter {
  /** @param {import('./connection.js').Role} role */
  constructor(role, duplex, options) {
    super();
    this[kConnection] = new Connection(this, role, duplex, options);
    this[kConnection].start();
  }

  get type() {
    return this[kConnection].isServer ? 0 : 1;
  }

  get connecting() {
    return this[kConnection].native === undefined && !this.destroyed;
  }

  get closed() {
    return this[kConnection].isClosed;
  }

  get destroyed() {
    return this[kConnection].isDestroyed;
  }

  get encrypted() {
    return this[kConnection].encrypted;
  }

  get alpnProtocol() {
    return this[kConnection].alpnProtocol;
  }

  get originSet() {
    const { origins } = this[kConnection];
    return origins && !this.destroyed ? [...origins] : undefined;
  }

  get socket() {
    const connection = this[kConnection];
    if (connection.isDestroyed) return undefined;
    connection.socketView ??= viewSocket(connection);
    return connection.socketView;
  }

  get goawayCode() {
    return this[kConnection].goaway?.code ?? NO_ERROR;
  }

  get goawayLastStreamID() {
    return this[kConnection].goaway?.lastStreamID ?? 0;
  }

  get pendingSettingsAck() {
    return this[kConnection].control.hasPendingSettings;
  }

  get state() {
    return this[kConnection].native?.state() ?? {};
  }

  get localSettings() {
    return isOpen(this[kConnection]) ? this[kConnection].control.localSettings : {};
  }

  get remoteSettings() {
    return isOpen(this[kConnection]) ? this[kConnection].control.remoteSettings : {};
  }

  settings(settings, callback) {
    const { control } = usable(this);
    const entries = settingEntries(settings);
    if (callback) validateFunction(callback, 'callback');
    control.changeSettings(entries, callback);
  }

  ping(first, second) {
    const { control } = usable(this);
    const [payload, callback] = typeof first === 'function' ? [undefined, first] : [first, second];
    if (payload) validateBuffer(payload, 'payload');
    if (payload && payload.byteLength !== PING_SIZE) throw http2Error('PING_LENGTH');
    validateFunction(callback, 'callback');
    if (!this.connecting && !this.closed) return control.ping(payload || undefined, callback);
    process.nextTick(callback, http2Error('PING_CANCEL'));
    return undefined;
  }

  setNextStreamID(id) {
    const connection = usable(this);
    validateNumber(id, 'id');
    if (!(id > 0 && id <= MAX_STREAM_ID)) throw outOfRange('id', `> 0 and <= ${MAX_STREAM_ID}`, id);
    connection.whenOpen(() => connection.native.setNextStreamId(id | 0));
  }

  setLocalWindowSize(windowSize) {
    const connection = usable(this);
    validateInt32(windowSize, 'windowSize', 0);
    connection.whenOpen(() => {
      const status = connection.native.setWindowSize(windowSize);
      if (status < 0) this.destroy(libraryError(status));
    });
  }

  goaway(code = NO_ERROR, lastStreamID = 0, opaqueData = undefined) {
    const connection = usable(this);
    if (opaqueData !== undefined) validateBuffer(opaqueData, 'opaqueData');
    validateNumber(code, 'code');
    validateNumber(lastStreamID, 'lastStreamID');
    connection.whenOpen(() => connection.native.goaway(code >>> 0, lastStreamID | 0, opaqueData));
  }

  close(callback) {
    if (this.closed || this.destroyed) return;
    if (typeof callback === 'function') this.once('close', callback);
    this[kConnection].close();
  }

  /** Takes `([error][, code])`. */
  destroy(first = NO_ERROR, second = undefined) {
    if (this.destroyed) return;
    const isCode = typeof first === 'number';
    const error = isCode ? (first === NO_ERROR ? null : http2Error('SESSION_ERROR', first)) : first;
    const code = isCode ? first : (second ?? (error ? INTERNAL_ERROR : NO_ERROR));
    this[kConnection].destroy(error, code >>> 0);
  }

  setTimeout(msecs, callback) {
    if (this.destroyed) return this;
    const connection = this[kConnection];
    connection.idleLimit = adoptTimeout(this, msecs, callback);
    connection.socket.setTimeout(connection.idleLimit);
    this.timeout = msecs;
    return this;
  }

  _onTimeout() {
    this.emit('timeout');
  }

  ref() {
    this[kConnection].socket.ref();
  }

  unref() {
    this[kConnection].socket.unref();
  }

  [kRejection](error, event, stream) {
    (event === 'stream' ? stream : this).destroy(error);
  }

  [kInspect](depth) {
    if (depth < 0) return this;
    const { type, closed, destroyed, state, localSettings, remoteSettings } = this;
    const shown = { type, closed, destroyed, state, localSettings, remoteSettings };
    return `Http2Session ${load('util/inspect/index.js').inspect(shown)}`;
  }
}
