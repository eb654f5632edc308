// `MessagePort`. Its queue and its other end are in Rust.

import { load } from 'native:loader';
import {
  arePortsEntangled,
  closePort,
  detachPort,
  isPortOpen,
  openPort,
  portHasRef,
  postOnPort,
  setPortReceiving,
  setPortRef,
} from 'native:worker_threads';
import { Event } from '../events/event.js';
import { defineEventHandler, kListenersChanged } from '../events/event-target.js';
import { kDeserialize, kTransfer, kCheckTransfer } from '../internal/transfer.js';
import { exposeInterface, INSPECT, showFields } from '../internal/web-idl.js';
import { dispatchValue, EmittingTarget, soleValueListener } from './emitting-target.js';
import { dataCloneError, transferListOf } from './transfer-list.js';

const codedTypeError = (code, message) => load('internal/errors.js').codedError(TypeError, code, message);

/** The native half of a port; `undefined` for anything else. */
export let handleOf;

/** A `message` or `messageerror` event. The ports among `moved` are its `ports`. */
export function messageEvent(type, data, moved = []) {
  const { MessageEvent } = load('worker_threads/message-event.js');
  return new MessageEvent(type, { data, ports: moved.filter(handleOf) });
}

class Port extends EmittingTarget {
  #handle;
  #messageListeners = 0;
  #soleListener;

  static {
    handleOf = (value) => (#handle in Object(value) ? value.#handle : undefined);
  }

  constructor(endpoint, context) {
    super();
    this.#handle = openPort(endpoint, (type, value, moved) => this.#receive(type, value, moved), context);
  }

  #receive(type, value, moved) {
    if (type === 'close') this.dispatchEvent(new Event('close'));
    else if (type === 'message' && this.#soleListener !== undefined) this.#soleListener(value);
    else dispatchValue(this, messageEvent(type, value, moved), value);
  }

  postMessage(value, transferList) {
    if (arguments.length === 0) {
      throw codedTypeError('ERR_MISSING_ARGS', 'Not enough arguments to MessagePort.postMessage');
    }
    if (transferList === undefined) return postOnPort(this.#handle, value);
    const moved = transferListOf(transferList);
    if (moved.includes(this)) throw dataCloneError('Transfer list contains source port');
    if (!moved.some((each) => handleOf(each) && arePortsEntangled(this.#handle, each.#handle))) {
      return postOnPort(this.#handle, value, moved);
    }
    // The message would wait in the very port that it carries, where nothing could ever read it.
    for (const each of load('worker_threads/structured-clone.js').structuredClone([value, moved], {
      transfer: moved,
    })[1]) {
      if (handleOf(each)) each.close();
    }
    process.emitWarning('The target port was posted to itself, and the communication channel was lost');
  }

  start() {
    setPortReceiving(this.#handle, true);
  }

  close(onClose) {
    if (typeof onClose === 'function') this.once('close', onClose);
    closePort(this.#handle);
  }

  ref() {
    setPortRef(this.#handle, true);
  }

  unref() {
    setPortRef(this.#handle, false);
  }

  hasRef() {
    return portHasRef(this.#handle);
  }

  /** A port receives, and keeps the thread alive, from its first `message` listener until its last has gone. */
  [kListenersChanged](type, count) {
    if (type !== 'message') return;
    this.#soleListener = soleValueListener(this, type);
    if (count === 0 || this.#messageListeners === 0) {
      setPortRef(this.#handle, count > 0);
      setPortReceiving(this.#handle, count > 0);
    }
    this.#messageListeners = count;
  }

  [kCheckTransfer]() {
    if (!isPortOpen(this.#handle)) throw dataCloneError('MessagePort in transfer list is already detached');
  }

  [kTransfer]() {
    return { data: detachPort(this.#handle), deserializeInfo: 'worker_threads/port.js:MessagePort' };
  }

  [INSPECT](depth, options, inspect) {
    if (handleOf(this) === undefined) return this;
    const fields = isPortOpen(this.#handle) ? { active: true, refed: this.hasRef() } : { active: false };
    return showFields(this, fields, depth, options, inspect);
  }
}

export function MessagePort() {
  throw codedTypeError('ERR_CONSTRUCT_CALL_INVALID', 'Constructor cannot be called');
}

MessagePort.prototype = Port.prototype;
Object.defineProperty(Port.prototype, 'constructor', { value: MessagePort });
Object.defineProperty(MessagePort, kDeserialize, { value: (endpoint) => new Port(endpoint) });
exposeInterface(MessagePort);
defineEventHandler(Port.prototype, 'message');
defineEventHandler(Port.prototype, 'messageerror');

/** The port for one end of a channel. Its messages are made in the `vm` context `context`, if one is given. */
export const openMessagePort = (endpoint, context) => new Port(endpoint, context);
