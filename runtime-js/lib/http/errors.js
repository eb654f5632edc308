// The errors of HTTP messages.

import { codedError } from '../internal/errors.js';

export const headersSent = (action) =>
  codedError(Error, 'ERR_HTTP_HEADERS_SENT', `Cannot ${action} headers after they are sent to the client`);

export const invalidToken = (label, text) =>
  codedError(TypeError, 'ERR_INVALID_HTTP_TOKEN', `${label} must be a valid HTTP token ["${String(text)}"]`);

export function invalidCharacter(place, field) {
  const suffix = field === undefined ? '' : ` ["${field}"]`;
  return codedError(TypeError, 'ERR_INVALID_CHAR', `Invalid character in ${place}${suffix}`);
}

export const invalidHeaderValue = (name, value) =>
  codedError(TypeError, 'ERR_HTTP_INVALID_HEADER_VALUE', `Invalid value "${value}" for header "${name}"`);

export const trailersWithoutChunks = () =>
  codedError(Error, 'ERR_HTTP_TRAILER_INVALID', 'Trailers are invalid with this transfer encoding');

export function lengthMismatch(actual, declared) {
  const message = `Response body's content-length of ${actual} byte(s) does not match the content-length of ${declared} byte(s) set in header`;
  return codedError(Error, 'ERR_HTTP_CONTENT_LENGTH_MISMATCH', message);
}

export function bodyNotAllowed() {
  const message = 'Adding content for this request method or response status is not allowed.';
  return codedError(Error, 'ERR_HTTP_BODY_NOT_ALLOWED', message);
}

export const writeAfterEnd = () => codedError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end');

export const writeAfterDestroy = () =>
  codedError(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed');

export const alreadyFinished = () =>
  codedError(Error, 'ERR_STREAM_ALREADY_FINISHED', 'Cannot call end after a stream was finished');

export const parseError = (code, reason, bytesParsed, rawPacket) =>
  Object.assign(new Error(`Parse Error: ${reason}`), { bytesParsed, code, reason, rawPacket });
