// Completes `MessagePort`: makes it an `EventTarget`, and lets it move.

import { load } from 'native:loader';
import { arePortsEntangled, cloneValue, detachPort, isPortOpen, postOnPort } from 'native:worker_threads';
import { Event } from '../events/event.js';
import {
  createTargetState,
  defineEventHandler,
  kLateState,
  kListenersChanged,
} from '../events/event-target.js';
import { kCheckTransfer, kDeserialize, kTransfer } from '../internal/transfer.js';
import { INSPECT, defineInterface, defineTag, showFields } from '../internal/web-idl/interface.js';
import { addValueListener, dispatchValue, EmittingTarget, soleValueListener } from './emitting-target.js';
import { Port, portState, setListening } from './port.js';
import { dataCloneError, transferListOf } from './transfer-list.js';

export { addValueListener };

const codedTypeError = (code, message) => load('internal/errors.js').codedError(TypeError, code, message);

/** The native half of each port that is an object of a `vm` context. */
export const contextPortHandles = new WeakMap();

/** The native half of a port; `undefined` for anything else. */
export const handleOf = (value) => portState(value)?.handle ?? contextPortHandles.get(value);

/** A `message` or `messageerror` event. The ports among `moved` are its `ports`. */
export function messageEvent(type, data, moved = []) {
  const { MessageEvent } = load('worker_threads/message-event.js');
  return new MessageEvent(type, { data, ports: moved.filter(portState) });
}

export function dispatch(port, type, value, moved) {
  if (type === 'close') port.dispatchEvent(new Event('close'));
  else dispatchValue(port, messageEvent(type, value, moved), value);
}

export function postWithTransfer(port, argumentCount, value, transferList) {
  if (argumentCount === 0)
    throw codedTypeError('ERR_MISSING_ARGS', 'Not enough arguments to MessagePort.postMessage');
  const moved = transferListOf(transferList);
  if (moved.includes(port)) throw dataCloneError('Transfer list contains source port');
  if (!moved.some((each) => handleOf(each) && arePortsEntangled(handleOf(port), handleOf(each)))) {
    postOnPort(handleOf(port), value, moved);
    return;
  }
  // The message would wait in the very port that it carries, where nothing could ever read it.
  const [, lost] = cloneValue([value, moved], moved);
  for (const each of lost.filter(handleOf)) each.close();
  process.emitWarning('The target port was posted to itself, and the communication channel was lost');
}

export function MessagePort() {
  throw codedTypeError('ERR_CONSTRUCT_CALL_INVALID', 'Constructor cannot be called');
}

const members = {
  constructor: MessagePort,

  [kLateState]() {
    const state = portState(this);
    if (state === undefined || state.target !== undefined) return state?.target;
    state.target = createTargetState();
    state.isListening = state.first !== undefined;
    if (state.isListening) addValueListener(this, 'message', state.first.listener, state.first.isOnce);
    return state.target;
  },

  [kListenersChanged](type, count) {
    if (type !== 'message') return;
    const state = portState(this);
    state.takeMessage = soleValueListener(this, type);
    if (state.isListening === count > 0) return;
    state.isListening = count > 0;
    setListening(state, state.isListening);
  },

  [kCheckTransfer]() {
    if (!isPortOpen(handleOf(this))) throw dataCloneError('MessagePort in transfer list is already detached');
  },

  [kTransfer]() {
    return { data: detachPort(handleOf(this)), deserializeInfo: 'worker_threads/port-events.js:MessagePort' };
  },

  [INSPECT](depth, options, inspect) {
    if (handleOf(this) === undefined) return this;
    const fields = isPortOpen(handleOf(this)) ? { active: true, refed: this.hasRef() } : { active: false };
    return showFields(this, fields, depth, options, inspect);
  },
};

MessagePort.prototype = Object.setPrototypeOf(Port.prototype, EmittingTarget.prototype);
for (const key of Reflect.ownKeys(members)) {
  Object.defineProperty(Port.prototype, key, { value: members[key], writable: true, configurable: true });
}
Object.defineProperty(MessagePort, kDeserialize, { value: (endpoint) => new Port(endpoint) });
defineInterface(MessagePort);
defineTag(MessagePort, 'EventTarget');
defineEventHandler(Port.prototype, 'message');
defineEventHandler(Port.prototype, 'messageerror');
