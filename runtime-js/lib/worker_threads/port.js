// The part of `MessagePort` that most workers need: `postMessage` and one `message` listener. The rest,
// with `EventTarget`, is several times as much to compile, and `port-events.js` adds it on first use.

import { load } from 'native:loader';
import {
  closePort,
  openPort,
  portHasRef,
  postOnPort,
  setPortReceiving,
  setPortRef,
} from 'native:worker_threads';

const rest = () => load('worker_threads/port-events.js');

/** What a port keeps; `undefined` for anything else. */
export let portState;

/** A port receives, and keeps its thread alive, while it has a `message` listener. */
export function setListening({ handle }, isListening) {
  setPortRef(handle, isListening);
  setPortReceiving(handle, isListening);
}

function listen(port, type, listener, isOnce) {
  const state = portState(port);
  if (
    state.target !== undefined ||
    state.first !== undefined ||
    type !== 'message' ||
    typeof listener !== 'function'
  ) {
    return rest().addValueListener(port, type, listener, isOnce);
  }
  state.first = { listener, isOnce };
  state.takeMessage = (value) => {
    if (isOnce) {
      state.first = state.takeMessage = undefined;
      setListening(state, false);
    }
    listener.call(port, value);
  };
  setListening(state, true);
  return port;
}

export class Port {
  /**
   * `target` is the port's state as an `EventTarget`, once it has one, and until then `first` is its one
   * listener. `takeMessage` is set whenever a message can be delivered with no event.
   */
  #state = { handle: undefined, target: undefined, first: undefined, takeMessage: undefined };

  static {
    portState = (value) => (#state in Object(value) ? value.#state : undefined);
  }

  constructor(endpoint) {
    const state = this.#state;
    const receive = (type, value, moved) => {
      if (type === 'message' && state.takeMessage !== undefined) state.takeMessage(value);
      else if (state.target !== undefined) rest().dispatch(this, type, value, moved);
    };
    state.handle = openPort(endpoint, receive, undefined, this);
  }

  postMessage(value, transferList) {
    if (arguments.length === 1) postOnPort(this.#state.handle, value);
    else rest().postWithTransfer(this, arguments.length, value, transferList);
  }

  on(type, listener) {
    return listen(this, type, listener, false);
  }

  once(type, listener) {
    return listen(this, type, listener, true);
  }

  start() {
    setPortReceiving(this.#state.handle, true);
  }

  close(onClose) {
    if (typeof onClose === 'function') this.once('close', onClose);
    closePort(this.#state.handle);
  }

  ref() {
    setPortRef(this.#state.handle, true);
  }

  unref() {
    setPortRef(this.#state.handle, false);
  }

  hasRef() {
    // An `init` hook sees the port before it has a handle.
    return this.#state.handle !== undefined && portHasRef(this.#state.handle);
  }
}

// Whatever looks past this class meets this stand-in, and loading the rest puts the real parent in its place.
const forward =
  (operation) =>
  (_, ...args) =>
    Reflect[operation](rest().MessagePort.prototype, ...args);
const traps = {
  get: forward('get'),
  set: forward('set'),
  has: forward('has'),
  getPrototypeOf: forward('getPrototypeOf'),
};
Object.setPrototypeOf(Port.prototype, new Proxy({}, traps));
delete Port.prototype.constructor;
