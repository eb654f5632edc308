// process.stdout, process.stderr and process.stdin. Output is written whole before `write` returns.

import { systemError } from 'native:errors';
import { load } from 'native:loader';
import { isWorker, stdioKind, writeStdio } from 'native:process';
import { Buffer } from '../buffer/buffer.js';
import { Writable } from '../stream/writable.js';

function writeWhole(chunk, encoding, callback) {
  const isReady = typeof chunk !== 'string' || encoding === 'utf8' || encoding === 'utf-8';
  const status = writeStdio(this.fd, isReady ? chunk : Buffer.from(chunk, encoding));
  callback(status === 0 ? null : systemError(status, 'write'));
}

/** A standard stream outlives `destroy`: it reports the error and 'close', and then works again. */
function revive(error, callback) {
  callback(error);
  this._undestroy();
  if (this.isTTY) process.nextTick(() => this.emit('close'));
}

/** Output to a file, a pipe, a socket or the host. It never waits, so there is nothing to unreference. */
class StandardOutput extends Writable {
  ref() {
    return this;
  }

  unref() {
    return this;
  }
}

function openTerminal(fd) {
  const stream = new (load('tty/streams.js').WriteStream)(fd);
  process.on('SIGWINCH', () => stream._refreshSize());
  return Object.assign(stream, { _writev: null, _final: null });
}

function createOutput(fd) {
  const kind = stdioKind(fd);
  if (kind === 'closed')
    return Object.assign(new Writable({ write: (_chunk, _encoding, done) => done() }), { fd });
  const stream = kind === 'tty' ? openTerminal(fd) : new StandardOutput({ decodeStrings: false });
  return Object.assign(stream, {
    fd,
    _type: { tty: 'tty', file: 'fs' }[kind] ?? 'pipe',
    _isStdio: true,
    _write: writeWhole,
    _destroy: revive,
    destroySoon: stream.destroy,
  });
}

export const createStdout = () => createOutput(1);

export const createStderr = () => createOutput(2);

export const createStdin = () =>
  isWorker ? load('worker_threads/streams.js').createWorkerStdin() : load('process/stdin.js').openStdin();
