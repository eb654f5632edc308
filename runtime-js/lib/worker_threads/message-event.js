// `MessageEvent`

import { load } from 'native:loader';
import { Event } from '../events/event.js';
import { toUSVString } from '../internal/web-idl/arguments.js';
import { defineInterface } from '../internal/web-idl/interface.js';

const show = (value) => load('util/inspect/index.js').inspect(value);
const invalidInit = (problem) => new TypeError(`MessageEvent constructor: ${problem}.`);

function requirePort(value, name) {
  if (load('worker_threads/port.js').portState(value) !== undefined) return value;
  throw invalidInit(`Expected eventInitDict.${name} ("${show(value)}") to be an instance of MessagePort`);
}

function readInit({ data = null, origin = '', lastEventId = '', source = null, ports = [] }) {
  if (typeof ports?.[Symbol.iterator] !== 'function')
    throw invalidInit(`eventInitDict.ports (${show(ports)}) is not iterable`);
  return {
    data,
    origin: toUSVString(origin),
    lastEventId: `${lastEventId}`,
    source: source === null ? null : requirePort(source, 'source'),
    ports: Object.freeze(Array.from(ports, (port, index) => requirePort(port, `ports[${index}]`))),
  };
}

export class MessageEvent extends Event {
  #init;

  constructor(type, init = undefined) {
    if (arguments.length === 0) throw invalidInit('1 argument required, but 0 found');
    super(type, init);
    this.#init = readInit(init ?? {});
  }

  get data() {
    return this.#init.data;
  }

  get origin() {
    return this.#init.origin;
  }

  get lastEventId() {
    return this.#init.lastEventId;
  }

  get source() {
    return this.#init.source;
  }

  get ports() {
    return this.#init.ports;
  }

  initMessageEvent(type, bubbles, cancelable, data, origin, lastEventId, source, ports) {
    this.initEvent(type, bubbles, cancelable);
    this.#init = readInit({ data, origin, lastEventId, source, ports });
  }
}

defineInterface(MessageEvent);
