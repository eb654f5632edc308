// `ChildProcess`

import { Process } from 'native:child_process';
import { load } from 'native:loader';
import { activeChannels } from '../diagnostics_channel/active.js';
import EventEmitter from '../events/index.js';
import { kOwner } from '../internal/owner.js';
import { validateArray, validateObject, validateOneOf, validateString } from '../internal/validators.js';
import { describeErrno, socketError } from '../net/errors.js';
import { spawnError } from './errors.js';
import { toSignalNumber } from './options.js';
import { relayTarget, slotsOf } from './stdio.js';

/** Failures that depend on the machine's state are events. Any other is thrown. */
const REPORTED_LATER = ['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT'];

/** How many of the exit, the output pipes and the channel have yet to end before 'close'. */
const kOpenParts = Symbol('openParts');
/** Streams that were given to another child, whose data is not ours to discard. */
const lentStreams = new WeakSet();

export function ChildProcess() {
  EventEmitter.call(this);
  this[kOpenParts] = 1;
  this.connected = false;
  this.signalCode = null;
  this.exitCode = null;
  this.killed = false;
  this.spawnfile = null;
  this._handle = new Process();
  this._handle[kOwner] = this;
  activeChannels.get('child_process')?.publish({ process: this });
}

Object.setPrototypeOf(ChildProcess.prototype, EventEmitter.prototype);
Object.setPrototypeOf(ChildProcess, EventEmitter);

function endPart(child) {
  if (--child[kOpenParts] === 0) child.emit('close', child.exitCode, child.signalCode);
}

function finish(child, code, signal, error) {
  child.exitCode = code;
  child.signalCode = signal;
  child._handle = null;
  child.stdin?.destroy();
  if (error) child.emit('error', error);
  else child.emit('exit', code, signal);
  // Output that nobody reads would hold 'close' back for ever.
  process.nextTick(() => {
    for (const stream of child.stdio ?? []) if (stream?.readable && !lentStreams.has(stream)) stream.resume();
  });
  endPart(child);
}

/** Stops reading a stream that a child now reads. */
function lend(stream) {
  lentStreams.add(stream);
  stream._handle?.readStop?.();
  if (!stream._readableState) return;
  stream.pause();
  stream._readableState.reading = false;
}

/** What `child.stdio` shows for a slot, where `fd` is our end if it has a pipe. */
function connect(child, slot, number, fd, serialization) {
  if (slot.stream) lend(slot.stream);
  if (fd === undefined) return null;
  if (number > 0 || slot.isChannel) child[kOpenParts]++;
  if (slot.isChannel) {
    load('child_process/channel.js').attachChannel(child, fd, serialization, () => endPart(child));
    return null;
  }
  const socket = new (load('net/socket.js').Socket)({ fd, readable: number > 0 });
  if (number > 0) socket.on('close', () => endPart(child));
  if (slot.source === 'pipe') return socket;
  if (number > 0) socket.pipe(relayTarget(slot.source), { end: false });
  else socket.destroy();
  return null;
}

Object.assign(ChildProcess.prototype, {
  spawn(options) {
    validateObject(options, 'options');
    const { file, args = [], serialization } = options;
    let { envPairs } = options;
    const slots = slotsOf(options.stdio, false);
    validateOneOf(serialization, 'options.serialization', [undefined, 'json', 'advanced']);
    const channel = slots.findIndex((slot) => slot.isChannel);
    if (channel >= 0) {
      if (envPairs !== undefined) validateArray(envPairs, 'options.envPairs');
      const mode = serialization ?? 'json';
      envPairs = [
        ...(envPairs ?? []),
        `NODE_CHANNEL_FD=${channel}`,
        `NODE_CHANNEL_SERIALIZATION_MODE=${mode}`,
      ];
    }
    validateString(file, 'options.file');
    validateArray(args, 'options.args');
    this.spawnfile = file;
    this.spawnargs = args;

    const launch = { __proto__: null, ...options, args, envPairs, stdio: slots.map((slot) => slot.source) };
    const [pid, pipes] = this._handle.spawn(launch, (code, signal) => finish(this, code, signal));
    if (pid >= 0) {
      this.pid = pid;
    } else if (REPORTED_LATER.includes(describeErrno(pid)[0])) {
      process.nextTick(finish, this, pid, null, spawnError(pid, 'spawn', launch));
      if (pipes.length === 0) return pid;
    } else {
      for (const fd of pipes) if (fd !== undefined) load('native:fs').closeSync(fd);
      throw socketError(pid, 'spawn');
    }
    if (pid >= 0) process.nextTick(() => this.emit('spawn'));
    const stdio = slots.map((slot, number) => connect(this, slot, number, pipes[number], serialization));
    [this.stdin, this.stdout, this.stderr] = stdio;
    this.stdio = stdio;
    return Math.min(pid, 0);
  },

  kill(signal = 'SIGTERM') {
    const number = signal === 0 ? 0 : toSignalNumber(signal);
    const status = this._handle?.kill(number);
    if (status === 0) this.killed = true;
    if (status < 0 && describeErrno(status)[0] !== 'ESRCH') this.emit('error', socketError(status, 'kill'));
    return status === 0;
  },

  ref() {
    this._handle?.ref();
  },

  unref() {
    this._handle?.unref();
  },

  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  },
});
