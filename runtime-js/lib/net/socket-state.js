// What a socket tells about itself: its addresses, its counters and how far it is connected.

import { Buffer } from '../buffer/buffer.js';

/** The handle's counters, kept when it closes. */
export const kFinalCounts = Symbol('finalCounts');
/** The size of the write that waits for the connection. */
export const kUnsent = Symbol('unsent');

const counts = (socket) => socket._handle ?? socket[kFinalCounts];

export const stateAccessors = {
  /** Once it has been read, the peer's address outlasts the connection. */
  _getpeername() {
    if (this._peername) return this._peername;
    const address = {};
    if (!this.connecting && this._handle?.getpeername?.(address) === 0) this._peername = address;
    return address;
  },

  _getsockname() {
    const address = {};
    this._handle?.getsockname?.(address);
    return address;
  },

  get remoteAddress() {
    return this._getpeername().address;
  },

  get remoteFamily() {
    return this._getpeername().family;
  },

  get remotePort() {
    return this._getpeername().port;
  },

  get localAddress() {
    return this._getsockname().address;
  },

  get localFamily() {
    return this._getsockname().family;
  },

  get localPort() {
    return this._getsockname().port;
  },

  get _connecting() {
    return this.connecting;
  },

  get pending() {
    return !this._handle || this.connecting;
  },

  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  },

  get bufferSize() {
    return this._handle ? this.writableLength : undefined;
  },

  get bytesRead() {
    return counts(this)?.bytesRead ?? 0;
  },

  get _bytesDispatched() {
    return counts(this)?.bytesWritten ?? 0;
  },

  /** Counts what still waits in the stream's buffer too. */
  get bytesWritten() {
    return this.writableBuffer?.reduce(
      (total, { chunk, encoding }) => total + Buffer.byteLength(chunk, encoding),
      this._bytesDispatched + (this[kUnsent] ?? 0),
    );
  },
};
