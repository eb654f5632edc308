// The base class of every stream. By itself it is the push-only stream of early Node.

import { load } from 'native:loader';
import EventEmitter from '../events/index.js';

/** `eventNames` lists these first, and in this order, as Node's streams do. */
const CORE_EVENTS = ['close', 'error', 'prefinish', 'finish', 'drain', 'data', 'end', 'readable'];

export function Stream(options) {
  EventEmitter.call(this, options);
}
Object.setPrototypeOf(Stream, EventEmitter);
Object.setPrototypeOf(Stream.prototype, EventEmitter.prototype);

Stream.prototype.pipe = function pipe(destination, options) {
  return load('stream/legacy-pipe.js').legacyPipe(this, destination, options);
};

Stream.prototype.eventNames = function eventNames() {
  const names = EventEmitter.prototype.eventNames.call(this);
  if (!this._readableState && !this._writableState) return names;
  return [...new Set([...CORE_EVENTS.filter((name) => names.includes(name)), ...names])];
};
