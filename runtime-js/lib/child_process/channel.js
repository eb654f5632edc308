// The IPC channel between a parent and a child: `send`, 'message' and `disconnect`. Its messages are Node's,
// so either end may be a Node process.

import { load } from 'native:loader';
import { StreamHandle } from 'native:net';
import { invalidArgType, missingArgs } from '../internal/errors.js';
import { validateObject } from '../internal/validators.js';
import { checked, socketError } from '../net/errors.js';
import { alreadyDisconnected, channelClosed } from './errors.js';
import { AdvancedFraming, JsonFraming } from './framing.js';

/** Past this many unwritten bytes, `send` returns false. */
const HIGH_WATER_MARK = 128 * 1024;
const MESSAGE_TYPES = ['string', 'object', 'number', 'boolean'];
const QUIET = Object.freeze({ swallowErrors: true });

const handles = () => load('child_process/handles.js');
const isInternal = (message) => typeof message?.cmd === 'string' && /^NODE_./.test(message.cmd);

class Channel {
  #target;
  #handle = new StreamHandle('pipe');
  #framing;
  #onClosed;
  /** The reports of writes that the kernel has not taken yet. */
  #unwritten = [];
  /** While a handle is not acknowledged: the sends that must wait for that. */
  #backlog = null;
  /** Messages that came while nobody listened. */
  #unheard = [];
  #isClosed = false;
  #holds = 1;
  #choice;

  constructor(target, fd, serialization, onClosed) {
    this.#target = target;
    this.#framing = serialization === 'advanced' ? new AdvancedFraming() : new JsonFraming();
    this.#onClosed = onClosed;
    const handle = this.#handle;
    checked(handle.open(fd), 'open');
    handle.onread = (chunk) => this.#read(chunk);
    handle.onend = () => this.#end();
    handle.ondrain = (status) => this.#drained(status);
    handle.acceptDescriptors();
    handle.readStart();
    target.on('newListener', (event) => {
      if (event === 'message' && this.#unheard.length > 0) process.nextTick(() => this.#repeatUnheard());
    });
  }

  get fd() {
    return this.#handle.fd;
  }

  /** The channel keeps the process alive while anything holds it, unless the program has chosen. */
  changeHolds(change) {
    this.#holds += change;
    this.#updateRef();
  }

  choose(isReferenced) {
    this.#choice = isReferenced;
    this.#updateRef();
  }

  #updateRef() {
    const isBusy = this.#unwritten.length > 0 || this.#backlog?.length > 0;
    if (isBusy || (this.#choice ?? this.#holds > 0)) this.#handle.ref();
    else this.#handle.unref();
  }

  send(message, attachment, options, callback) {
    if (message === undefined) throw missingArgs('message');
    if (!MESSAGE_TYPES.includes(typeof message)) throw invalidArgType('message', MESSAGE_TYPES, message);
    if (attachment) handles().kindOf(attachment);
    if (this.#backlog === null) return this.#transmit(message, attachment, options, callback);
    // What arrives on a socket meanwhile is for the process that will get it.
    if (!options.keepOpen) attachment?._handle?.readStop?.();
    this.#backlog.push([message, attachment, options, callback]);
    this.#updateRef();
    return this.#backlog.length === 1;
  }

  #transmit(message, attachment, options, callback) {
    const parcel = attachment ? handles().pack(this.#target, attachment, options) : undefined;
    let status;
    if (parcel) {
      const bytes = this.#framing.encode({ cmd: 'NODE_HANDLE', ...parcel.label, msg: message });
      status = this.#handle.writeWithDescriptor(bytes, parcel.fd);
      parcel.onSent?.();
      if (status >= 0) this.#backlog = [];
    } else {
      status = this.#handle.write(this.#framing.encode(message));
    }
    if (status > 0) {
      this.#unwritten.push([callback, options]);
      this.#updateRef();
    } else if (status < 0 || callback) {
      process.nextTick(() => this.#report(status, callback, options));
    }
    return this.#handle.writeQueueSize < HIGH_WATER_MARK;
  }

  #report(status, callback, options) {
    const error = status < 0 ? socketError(status, 'write') : null;
    if (callback) callback(error);
    else if (error && !options.swallowErrors) this.#target.emit('error', error);
  }

  #drained(status) {
    // A peer that goes away with our messages unread is a disconnection, and no error.
    for (const [callback] of this.#unwritten.splice(0))
      process.nextTick(() => this.#report(status, callback, QUIET));
    this.#settle();
  }

  #acknowledged() {
    const waiting = this.#backlog ?? [];
    this.#backlog = null;
    let sent = 0;
    while (sent < waiting.length && this.#backlog === null) this.#transmit(...waiting[sent++]);
    if (this.#backlog !== null) this.#backlog = waiting.slice(sent);
    this.#settle();
  }

  #read(chunk) {
    for (const frame of this.#framing.split(chunk)) {
      let message;
      try {
        message = this.#framing.decode(frame);
      } catch (error) {
        process.nextTick(() => this.#target.emit('error', error));
        continue;
      }
      if (message?.cmd === 'NODE_HANDLE') this.#receiveHandle(message);
      else if (message?.cmd === 'NODE_HANDLE_ACK' || message?.cmd === 'NODE_HANDLE_NACK')
        this.#lastHandleArrived(message);
      else process.nextTick(() => this.#deliver(message, undefined));
    }
  }

  #lastHandleArrived({ cmd }) {
    if (cmd === 'NODE_HANDLE_NACK') {
      process.emitWarning(
        'Handle did not reach the receiving process correctly',
        'SentHandleNotReceivedWarning',
      );
    }
    this.#acknowledged();
  }

  #receiveHandle(envelope) {
    const fd = this.#handle.takeDescriptor();
    // The answer passes any backlog, or two ends that both sent a handle would wait for each other.
    this.#transmit({ cmd: fd < 0 ? 'NODE_HANDLE_NACK' : 'NODE_HANDLE_ACK' }, undefined, QUIET);
    if (fd < 0) return;
    const attachment = handles().unpack(this.#target, envelope, fd);
    process.nextTick(() => this.#deliver(envelope.msg, attachment));
  }

  #deliver(message, attachment) {
    const target = this.#target;
    if (isInternal(message)) target.emit('internalMessage', message, attachment);
    else if (target.listenerCount('message') === 0) this.#unheard.push([message, attachment]);
    else target.emit('message', message, attachment);
  }

  #repeatUnheard() {
    for (const [message, attachment] of this.#unheard.splice(0)) this.#deliver(message, attachment);
  }

  /** Closes once the target has disconnected and all that it sent before is out. */
  #settle() {
    this.#updateRef();
    if (!this.#target.connected && this.#backlog === null && this.#unwritten.length === 0) this.#close();
  }

  disconnect() {
    this.#target.connected = false;
    this.#settle();
  }

  #end() {
    for (const [, , , callback] of this.#backlog ?? [])
      if (callback) process.nextTick(callback, channelClosed());
    for (const [callback] of this.#unwritten.splice(0))
      if (callback) process.nextTick(callback, channelClosed());
    this.#backlog = null;
    if (this.#target.connected) this.#target.disconnect();
    this.#close();
  }

  #close() {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#target.channel = null;
    process.nextTick(() => {
      this.#handle.close();
      this.#target.emit('disconnect');
      this.#onClosed?.();
    });
  }
}

/** `subprocess.channel` and `process.channel` */
class Control {
  #channel;

  constructor(channel) {
    this.#channel = channel;
  }

  get fd() {
    return this.#channel.fd;
  }

  ref() {
    this.#channel.choose(true);
  }

  unref() {
    this.#channel.choose(false);
  }

  refCounted() {
    this.#channel.changeHolds(1);
  }

  unrefCounted() {
    this.#channel.changeHolds(-1);
  }
}

const warnOfOldName = () =>
  load('util/deprecate.js').warnDeprecated(
    '_channel is deprecated. Use ChildProcess.channel instead.',
    'DEP0129',
  );

const OLD_NAME = {
  configurable: true,
  get() {
    warnOfOldName();
    return this.channel;
  },
  set(value) {
    warnOfOldName();
    this.channel = value;
  },
};

/** Gives `target`, a `ChildProcess` or `process`, its end of a channel. */
export function attachChannel(target, fd, serialization, onClosed) {
  const channel = new Channel(target, fd, serialization, onClosed);
  target.channel = new Control(channel);
  Object.defineProperty(target, '_channel', OLD_NAME);
  target.connected = true;

  target.send = function send(message, ...rest) {
    const at = rest.findIndex((argument) => typeof argument === 'function');
    const callback = rest[at];
    const [attachment, options = {}] = at < 0 ? rest : rest.slice(0, at);
    validateObject(options, 'options');
    if (target.connected) return channel.send(message, attachment, options, callback);
    const error = channelClosed();
    if (callback) process.nextTick(callback, error);
    else if (!options.swallowErrors) process.nextTick(() => target.emit('error', error));
    return false;
  };

  target.disconnect = function disconnect() {
    if (target.connected) channel.disconnect();
    else target.emit('error', alreadyDisconnected());
  };
  return channel;
}
