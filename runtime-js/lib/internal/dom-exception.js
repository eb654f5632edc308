// `DOMException`

import { kClone, kDeserialize } from './transfer.js';
import { defineConstants, defineInterface } from './web-idl/interface.js';
import { createSlot } from './web-idl/slot.js';

/** The constant and the error name of each legacy code, from 1 up. */
const LEGACY_CODES = [
  'INDEX_SIZE IndexSize',
  'DOMSTRING_SIZE DOMStringSize',
  'HIERARCHY_REQUEST HierarchyRequest',
  'WRONG_DOCUMENT WrongDocument',
  'INVALID_CHARACTER InvalidCharacter',
  'NO_DATA_ALLOWED NoDataAllowed',
  'NO_MODIFICATION_ALLOWED NoModificationAllowed',
  'NOT_FOUND NotFound',
  'NOT_SUPPORTED NotSupported',
  'INUSE_ATTRIBUTE InUseAttribute',
  'INVALID_STATE InvalidState',
  'SYNTAX Syntax',
  'INVALID_MODIFICATION InvalidModification',
  'NAMESPACE Namespace',
  'INVALID_ACCESS InvalidAccess',
  'VALIDATION Validation',
  'TYPE_MISMATCH TypeMismatch',
  'SECURITY Security',
  'NETWORK Network',
  'ABORT Abort',
  'URL_MISMATCH URLMismatch',
  'QUOTA_EXCEEDED QuotaExceeded',
  'TIMEOUT Timeout',
  'INVALID_NODE_TYPE InvalidNodeType',
  'DATA_CLONE DataClone',
].map((pair) => pair.split(' '));

const codes = new Map(LEGACY_CODES.map(([, name], index) => [`${name}Error`, index + 1]));
const State = createSlot('DOMException');
const stateOf = State.of;

export class DOMException {
  /** @param {string | {name?: string, cause?: unknown}} options */
  constructor(message = '', options = 'Error') {
    const hasOptions = typeof options === 'object' && options !== null;
    const state = { message: `${message}`, name: `${hasOptions ? options.name : options}` };
    // A real error, whose prototype is set once the accessors have something to read.
    const exception = hasOptions ? new Error(undefined, options) : new Error();
    State.attach(exception, state);
    Object.setPrototypeOf(exception, new.target.prototype);
    Error.captureStackTrace?.(exception);
    return exception;
  }

  get name() {
    return stateOf(this).name;
  }

  get message() {
    return stateOf(this).message;
  }

  get code() {
    return codes.get(stateOf(this).name) ?? 0;
  }

  [kClone]() {
    return {
      data: { ...stateOf(this), stack: this.stack },
      deserializeInfo: 'internal/dom-exception.js:DOMException',
    };
  }

  static [kDeserialize]({ message, name, stack }) {
    return Object.assign(new DOMException(message, name), { stack });
  }
}

Object.setPrototypeOf(DOMException.prototype, Error.prototype);
defineInterface(DOMException);
defineConstants(
  DOMException,
  LEGACY_CODES.map(([constant], index) => [`${constant}_ERR`, index + 1]),
);
