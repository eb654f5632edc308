// The options of a TCP connection. Each may be set before there is a connection, and applies once there is.

import { validateInt32, validateNumber } from '../internal/validators.js';
import { invalidArgType } from '../internal/errors.js';
import { checked } from './errors.js';

export const kNoDelay = Symbol('noDelay');
/** The idle seconds before the first probe, or `undefined` when keep-alive is off. */
export const kKeepAlive = Symbol('keepAlive');
const kTypeOfService = Symbol('typeOfService');
const kUnreferenced = Symbol('unreferenced');

const connectedHandle = (socket) => (socket.connecting ? null : socket._handle);

/** The `keepAliveInitialDelay` option in whole seconds. */
export function keepAliveSeconds({ keepAliveInitialDelay = 0 }) {
  validateNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  return Math.max(0, ~~(keepAliveInitialDelay / 1000));
}

/** Notes the options that the constructor was given. */
export function readOptions(socket, options) {
  const seconds = keepAliveSeconds(options);
  if (options.keepAlive) socket[kKeepAlive] = seconds;
  if (options.noDelay) socket[kNoDelay] = true;
  if (options.typeOfService !== undefined) {
    validateInt32(options.typeOfService, 'options.typeOfService', 0, 255);
    socket[kTypeOfService] = options.typeOfService;
  }
}

/** Gives a new connection the options that were set before it. */
export function applyOptions(socket) {
  const handle = socket._handle;
  if (socket[kNoDelay]) handle.setNoDelay(true);
  if (socket[kKeepAlive] !== undefined) handle.setKeepAlive(true, socket[kKeepAlive]);
  if (socket[kTypeOfService] !== undefined) handle.setTypeOfService?.(socket[kTypeOfService]);
  if (socket[kUnreferenced]) handle.unref();
}

export const optionMethods = {
  setNoDelay(enable = true) {
    if (Boolean(enable) === Boolean(this[kNoDelay])) return this;
    this[kNoDelay] = Boolean(enable);
    connectedHandle(this)?.setNoDelay?.(this[kNoDelay]);
    return this;
  },

  setKeepAlive(enable = false, initialDelay = 0) {
    const seconds = enable ? Math.max(0, ~~(initialDelay / 1000)) : undefined;
    if (seconds === this[kKeepAlive]) return this;
    this[kKeepAlive] = seconds;
    connectedHandle(this)?.setKeepAlive?.(Boolean(enable), seconds ?? 0);
    return this;
  },

  setTypeOfService(tos) {
    if (Number.isNaN(tos)) throw invalidArgType('tos', 'number', tos);
    validateInt32(tos, 'tos', 0, 255);
    this[kTypeOfService] = tos;
    checked(connectedHandle(this)?.setTypeOfService?.(tos), 'setTypeOfService');
    return this;
  },

  getTypeOfService() {
    return (
      checked(connectedHandle(this)?.getTypeOfService(), 'getTypeOfService') ?? this[kTypeOfService] ?? 0
    );
  },

  ref() {
    if (this[kUnreferenced]) this[kUnreferenced] = false;
    this._handle?.ref?.();
    return this;
  },

  unref() {
    if (this._handle) this._handle.unref?.();
    else this[kUnreferenced] = true;
    return this;
  },
};
