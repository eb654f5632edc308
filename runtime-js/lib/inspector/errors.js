// The errors of the protocol.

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

const TESTS = {
  __proto__: null,
  integer: (value) => Number.isInteger(value) && Math.abs(value) < 2 ** 31,
  array: Array.isArray,
  object: (value) => typeof value === 'object' && value !== null,
};

/** `type` is what `typeof` gives, or `integer` or `array`. */
export function requireParameter(params, name, type) {
  const actual = typeof params[name];
  if (!(TESTS[type]?.(params[name]) ?? actual === type))
    throw new ProtocolError(`Invalid parameters: ${name} must be of type ${type}`, INVALID_PARAMS);
  return params[name];
}

export const optionalParameter = (params, name, type) =>
  params[name] === undefined ? undefined : requireParameter(params, name, type);
