// The errors of the protocol, and those of `node:inspector`.

import { codedError } from '../internal/errors.js';

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const SERVER_ERROR = -32000;

export class ProtocolError extends Error {
  constructor(message, code = SERVER_ERROR) {
    super(message);
    this.code = code;
  }
}

export function requireParameter(params, name, type) {
  const actual = typeof params[name];
  if (actual !== type)
    throw new ProtocolError(`Invalid parameters: ${name} must be a ${type}`, INVALID_PARAMS);
  return params[name];
}

export const inspectorError = (kind, message) => codedError(Error, `ERR_INSPECTOR_${kind}`, message);
