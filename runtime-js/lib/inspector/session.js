// `inspector.Session`: the protocol, from inside the process.

import { callProtocol } from 'native:inspector';
import { isWorker, process, requireInspector } from 'native:process';
import EventEmitter from '../events/index.js';
import { validateFunction, validateObject, validateString } from '../internal/validators.js';
import { inspectorError } from './server.js';

export class Session extends EventEmitter {
  /** The protocol's end, which only `callProtocol` may use. */
  #connection;
  #callbacks = new Map();
  #lastId = 0;

  #open(entry, receive) {
    requireInspector();
    if (this.#connection)
      throw inspectorError('ALREADY_CONNECTED', 'The inspector session is already connected');
    this.#connection = callProtocol(entry, [receive]);
  }

  connect() {
    this.#open('connect', (text) => this.#receive(JSON.parse(text)));
  }

  connectToMainThread() {
    if (!isWorker) throw inspectorError('NOT_WORKER', 'Current thread is not a worker');
    // A message comes by an interrupt, and a listener must not run in the middle of other code.
    this.#open('connectToMainThread', (text) => queueMicrotask(() => this.#receive(JSON.parse(text))));
  }

  #receive(message) {
    const { id, result, error, method } = message;
    const callback = this.#callbacks.get(id);
    this.#callbacks.delete(id);
    try {
      if (error) callback?.(inspectorError('COMMAND', `Inspector error ${error.code}: ${error.message}`));
      else if (id !== undefined) callback?.(null, result);
      else for (const event of [method, 'inspectorNotification']) this.emit(event, message);
    } catch (thrown) {
      process.emitWarning(thrown);
    }
  }

  post(method, params, callback) {
    validateString(method, 'method');
    if (typeof params === 'function' && !callback)
      return Session.prototype.post.call(this, method, undefined, params);
    if (params) validateObject(params, 'params');
    if (callback) validateFunction(callback, 'callback');
    if (!this.#connection) throw inspectorError('NOT_CONNECTED', 'Session is not connected');
    const id = ++this.#lastId;
    this.#callbacks.set(id, callback);
    callProtocol('post', [this.#connection, JSON.stringify({ id, method, params })]);
  }

  disconnect() {
    if (this.#connection) callProtocol('disconnect', [this.#connection]);
    this.#connection = undefined;
    for (const callback of this.#callbacks.values()) {
      if (callback) process.nextTick(callback, inspectorError('CLOSED', 'Session was closed'));
    }
    this.#callbacks.clear();
  }
}
