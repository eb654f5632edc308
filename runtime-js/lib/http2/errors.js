// The errors of HTTP/2. Those about outgoing header fields come from `native:http2`.

import * as binding from 'native:http2';
import { codedError } from '../internal/errors.js';

export const NO_ERROR = 0;
export const INTERNAL_ERROR = 2;
export const REFUSED_STREAM = 7;
export const CANCEL = 8;

/** Two of nghttp2's own numbers. */
export const PROTOCOL_FAULT = -505;
const NO_STREAM_ID_LEFT = -509;

const CODE_NAMES = `NO_ERROR PROTOCOL_ERROR INTERNAL_ERROR FLOW_CONTROL_ERROR SETTINGS_TIMEOUT STREAM_CLOSED
  FRAME_SIZE_ERROR REFUSED_STREAM CANCEL COMPRESSION_ERROR CONNECT_ERROR ENHANCE_YOUR_CALM INADEQUATE_SECURITY
  HTTP_1_1_REQUIRED`.split(/\s+/);

/** By what follows `ERR_HTTP2_` in the code: the class, and the message with `%s` for each detail. */
const ERRORS = {
  ALTSVC_INVALID_ORIGIN: [TypeError, 'HTTP/2 ALTSVC frames require a valid origin'],
  ALTSVC_LENGTH: [TypeError, 'HTTP/2 ALTSVC frames are limited to 16382 bytes'],
  CONNECT_AUTHORITY: [Error, ':authority header is required for CONNECT requests'],
  CONNECT_PATH: [Error, 'The :path header is forbidden for CONNECT requests'],
  CONNECT_SCHEME: [Error, 'The :scheme header is forbidden for CONNECT requests'],
  GOAWAY_SESSION: [Error, 'New streams cannot be created after receiving a GOAWAY'],
  HEADERS_AFTER_RESPOND: [Error, 'Cannot specify additional headers after response initiated'],
  HEADERS_SENT: [Error, 'Response has already been initiated.'],
  INFO_STATUS_NOT_ALLOWED: [RangeError, 'Informational status codes cannot be used'],
  INVALID_HEADER_VALUE: [TypeError, 'Invalid value "%s" for header "%s"'],
  INVALID_INFO_STATUS: [RangeError, 'Invalid informational status code: %s'],
  INVALID_ORIGIN: [TypeError, 'HTTP/2 ORIGIN frames require a valid origin'],
  INVALID_PACKED_SETTINGS_LENGTH: [RangeError, 'Packed settings length must be a multiple of six'],
  INVALID_SESSION: [Error, 'The session has been destroyed'],
  INVALID_STREAM: [Error, 'The stream has been destroyed'],
  MAX_PENDING_SETTINGS_ACK: [Error, 'Maximum number of pending settings acknowledgements'],
  NESTED_PUSH: [Error, 'A push stream cannot initiate another push stream.'],
  NO_SOCKET_MANIPULATION: [
    Error,
    'HTTP/2 sockets should not be directly manipulated (e.g. read and written)',
  ],
  ORIGIN_LENGTH: [TypeError, 'HTTP/2 ORIGIN frames are limited to 16382 bytes'],
  OUT_OF_STREAMS: [Error, 'No stream ID is available because maximum stream ID has been reached'],
  PAYLOAD_FORBIDDEN: [Error, 'Responses with %s status must not have a payload'],
  PING_CANCEL: [Error, 'HTTP2 ping cancelled'],
  PING_LENGTH: [RangeError, 'HTTP2 ping payload must be 8 bytes'],
  PSEUDOHEADER_NOT_ALLOWED: [TypeError, 'Cannot set HTTP/2 pseudo-headers'],
  PUSH_DISABLED: [Error, 'HTTP/2 client has disabled push streams'],
  SEND_FILE: [Error, 'Directories cannot be sent'],
  SEND_FILE_NOSEEK: [Error, 'Offset or length can only be specified for regular files'],
  SESSION_ERROR: [Error, 'Session closed with error code %s'],
  SOCKET_BOUND: [Error, 'The socket is already bound to an Http2Session'],
  SOCKET_UNBOUND: [Error, 'The socket has been disconnected from the Http2Session'],
  STATUS_101: [Error, 'HTTP status code 101 (Switching Protocols) is forbidden in HTTP/2'],
  STATUS_INVALID: [RangeError, 'Invalid status code: %s'],
  STREAM_CANCEL: [Error, 'The pending stream has been canceled%s'],
  STREAM_ERROR: [Error, 'Stream closed with error code %s'],
  TOO_MANY_CUSTOM_SETTINGS: [Error, 'Number of custom settings exceeds MAX_ADDITIONAL_SETTINGS'],
  TOO_MANY_INVALID_FRAMES: [Error, 'Too many invalid HTTP/2 frames'],
  TRAILERS_ALREADY_SENT: [Error, 'Trailing headers have already been sent'],
  TRAILERS_NOT_READY: [
    Error,
    'Trailing headers cannot be sent until after the wantTrailers event is emitted',
  ],
  UNSUPPORTED_PROTOCOL: [Error, 'protocol "%s" is unsupported.'],
};

/** @param {keyof typeof ERRORS} name */
export function http2Error(name, ...details) {
  const [Base, pattern] = ERRORS[name];
  const message = pattern.replaceAll('%s', () => String(details.shift()));
  return codedError(Base, `ERR_HTTP2_${name}`, message);
}

export const streamError = (code) =>
  http2Error('STREAM_ERROR', code in CODE_NAMES ? `NGHTTP2_${CODE_NAMES[code]}` : code);

/** For a request whose session ended before it could be sent. */
export function streamCancelled(cause) {
  const reason = typeof cause?.message === 'string' ? ` (caused by: ${cause.message})` : '';
  return Object.assign(http2Error('STREAM_CANCEL', reason), cause && { cause });
}

/** For a negative number of nghttp2's. */
export function libraryError(errno) {
  if (errno === NO_STREAM_ID_LEFT) return http2Error('OUT_OF_STREAMS');
  return codedError(Error, 'ERR_HTTP2_ERROR', binding.describeError(errno), { errno });
}

export function invalidSetting(Base, name, actual, range) {
  const message = `Invalid value for setting "${name}": ${String(actual)}`;
  return codedError(Base, 'ERR_HTTP2_INVALID_SETTING_VALUE', message, { actual, ...range });
}
