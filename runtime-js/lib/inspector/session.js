// `inspector.Session`: the protocol, from inside the process.

import { process, requireInspector } from 'native:process';
import EventEmitter from '../events/index.js';
import { notImplemented } from '../internal/errors.js';
import { validateFunction, validateObject, validateString } from '../internal/validators.js';
import { Connection } from './connection.js';
import { inspectorError } from './errors.js';

export class Session extends EventEmitter {
  #connection;
  #callbacks = new Map();
  #lastId = 0;

  connect() {
    requireInspector();
    if (this.#connection)
      throw inspectorError('ALREADY_CONNECTED', 'The inspector session is already connected');
    this.#connection = new Connection((text) => this.#receive(JSON.parse(text)));
  }

  connectToMainThread() {
    throw notImplemented('Session.connectToMainThread');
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
    this.#connection.receive(JSON.stringify({ id, method, params }));
  }

  disconnect() {
    this.#connection?.close();
    this.#connection = undefined;
    for (const callback of this.#callbacks.values()) {
      if (callback) process.nextTick(callback, inspectorError('CLOSED', 'Session was closed'));
    }
    this.#callbacks.clear();
  }
}
