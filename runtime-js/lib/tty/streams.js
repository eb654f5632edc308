// tty.ReadStream and tty.WriteStream.

import { load, requireBuiltin } from 'native:loader';
import { descriptorKind } from 'native:net';
import { windowSize } from 'native:tty';
import { codedError } from '../internal/errors.js';
import { terminalHandle } from '../internal/insides/terminal-handle.js';
import { describeErrno, socketError } from '../net/errors.js';
import { Socket } from '../net/socket.js';

const EBADF = -9;
const EINVAL = -22;

function openTerminal(fd) {
  if (fd >> 0 !== fd || fd < 0)
    throw codedError(RangeError, 'ERR_INVALID_FD', `"fd" must be a positive integer: ${fd}`);
  const handle = terminalHandle(fd);
  const errno = { file: EINVAL, invalid: EBADF }[descriptorKind(fd)] ?? handle.open(fd);
  if (errno === 0) return handle;
  const [code, message] = describeErrno(errno);
  const syscall = 'uv_tty_init';
  const text = `TTY initialization failed: ${syscall} returned ${code} (${message})`;
  const error = codedError(Error, 'ERR_TTY_INIT_FAILED', text, {
    info: { errno, code, message, syscall },
    errno,
    syscall,
  });
  throw Object.defineProperty(error, 'name', { value: 'SystemError', configurable: true, writable: true });
}

export function ReadStream(fd, options) {
  if (!(this instanceof ReadStream)) return new ReadStream(fd, options);
  // It reads no further than it is asked to, so that a paused terminal leaves keys for other processes.
  Socket.call(this, { readableHighWaterMark: 0, handle: openTerminal(fd), manualStart: true, ...options });
  this.fd = fd;
  this.isRaw = false;
  this.isTTY = true;
}

Object.setPrototypeOf(ReadStream.prototype, Socket.prototype);
Object.setPrototypeOf(ReadStream, Socket);

ReadStream.prototype.setRawMode = function (mode) {
  const status = this._handle?.setRawMode(mode) ?? 0;
  if (status < 0) this.emit('error', socketError(status, 'setRawMode'));
  else this.isRaw = Boolean(mode);
  return this;
};

export function WriteStream(fd) {
  if (!(this instanceof WriteStream)) return new WriteStream(fd);
  Socket.call(this, { readableHighWaterMark: 0, handle: openTerminal(fd), manualStart: true });
  this._handle.setBlocking(true);
  const size = windowSize(fd);
  if (size) [this.columns, this.rows] = size;
}

Object.setPrototypeOf(WriteStream.prototype, Socket.prototype);
Object.setPrototypeOf(WriteStream, Socket);

Object.assign(WriteStream.prototype, {
  isTTY: true,

  getColorDepth(env) {
    return load('tty/colors.js').getColorDepth(env);
  },

  hasColors(count, env) {
    return load('tty/colors.js').hasColors(count, env);
  },

  _refreshSize() {
    const [columns, rows] = (this._handle && windowSize(this._handle.fd)) ?? this.getWindowSize();
    if (columns === this.columns && rows === this.rows) return;
    this.columns = columns;
    this.rows = rows;
    this.emit('resize');
  },

  getWindowSize() {
    return [this.columns, this.rows];
  },

  cursorTo(x, y, callback) {
    return requireBuiltin('readline').cursorTo(this, x, y, callback);
  },

  moveCursor(dx, dy, callback) {
    return requireBuiltin('readline').moveCursor(this, dx, dy, callback);
  },

  clearLine(direction, callback) {
    return requireBuiltin('readline').clearLine(this, direction, callback);
  },

  clearScreenDown(callback) {
    return requireBuiltin('readline').clearScreenDown(this, callback);
  },
});
