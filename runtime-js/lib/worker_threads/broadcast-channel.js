// `BroadcastChannel`. A name is shared by a runtime and all its workers, and by no other runtime.

import { load } from 'native:loader';
import {
  closePort,
  isPortOpen,
  joinBroadcast,
  openPort,
  postOnPort,
  setPortReceiving,
  setPortRef,
} from 'native:worker_threads';
import { defineEventHandler, EventTarget } from '../events/event-target.js';
import { INSPECT, defineInterface, showFields } from '../internal/web-idl/interface.js';
import { messageEvent } from './port-events.js';

const errors = () => load('internal/errors.js');

/** The native half of a channel; `undefined` for anything else. */
export let broadcastHandleOf;

function requireHandle(channel) {
  const handle = broadcastHandleOf(channel);
  if (handle === undefined) throw errors().invalidThis('BroadcastChannel');
  return handle;
}

export class BroadcastChannel extends EventTarget {
  #name;
  #handle;

  static {
    broadcastHandleOf = (value) => (#handle in Object(value) ? value.#handle : undefined);
  }

  constructor(name) {
    if (arguments.length === 0) throw errors().missingArgs('name');
    super();
    this.#name = `${name}`;
    this.#handle = openPort(joinBroadcast(this.#name), (type, value) => {
      if (type !== 'close' && isPortOpen(this.#handle)) this.dispatchEvent(messageEvent(type, value));
    });
    setPortReceiving(this.#handle, true);
    this.ref();
  }

  get name() {
    requireHandle(this);
    return this.#name;
  }

  postMessage(message) {
    const handle = requireHandle(this);
    if (arguments.length === 0) throw errors().missingArgs('message');
    if (!isPortOpen(handle)) {
      throw new (load('internal/dom-exception.js').DOMException)(
        'BroadcastChannel is closed.',
        'InvalidStateError',
      );
    }
    postOnPort(handle, message);
  }

  close() {
    closePort(requireHandle(this));
  }

  ref() {
    setPortRef(requireHandle(this), true);
    return this;
  }

  unref() {
    setPortRef(requireHandle(this), false);
    return this;
  }

  [INSPECT](depth, options, inspect) {
    const active = isPortOpen(requireHandle(this));
    return depth < 0
      ? 'BroadcastChannel'
      : showFields(this, { name: this.#name, active }, depth, options, inspect);
  }
}

defineInterface(BroadcastChannel);
defineEventHandler(BroadcastChannel.prototype, 'message');
defineEventHandler(BroadcastChannel.prototype, 'messageerror');
