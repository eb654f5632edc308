// The causes of a failed fetch, with the names and codes that retry logic looks for.

function cause(name, code, message) {
  return Object.assign(new Error(message), { name, code });
}

export const invalidHeader = (name) =>
  cause('InvalidArgumentError', 'UND_ERR_INVALID_ARG', `invalid ${name} header`);

export const unsupportedHeader = (name) =>
  cause('NotSupportedError', 'UND_ERR_NOT_SUPPORTED', `${name} header not supported`);

export const socketFault = (message) => cause('SocketError', 'UND_ERR_SOCKET', message);

export const lengthMismatch = () =>
  cause(
    'RequestContentLengthMismatchError',
    'UND_ERR_REQ_CONTENT_LENGTH_MISMATCH',
    'Request body length does not match content-length header',
  );

/** The timeout that fits how far `request` had come. */
export function silence(request) {
  if (request.res) return cause('BodyTimeoutError', 'UND_ERR_BODY_TIMEOUT', 'Body Timeout Error');
  if (request.socket?.connecting)
    return cause('ConnectTimeoutError', 'UND_ERR_CONNECT_TIMEOUT', 'Connect Timeout Error');
  return cause('HeadersTimeoutError', 'UND_ERR_HEADERS_TIMEOUT', 'Headers Timeout Error');
}

/** An error of the HTTP client's `request` as `fetch` reports it. Those of the system stay as they are. */
export function translate(error, request) {
  if (error.code === 'HPE_HEADER_OVERFLOW') {
    return cause('HeadersOverflowError', 'UND_ERR_HEADERS_OVERFLOW', 'Headers Overflow Error');
  }
  if (String(error.code).startsWith('HPE_')) {
    return cause(
      'HTTPParserError',
      undefined,
      `Response does not match the HTTP/1.1 protocol (${error.reason})`,
    );
  }
  const isHangUp = error.code === 'ECONNRESET' && error.syscall === undefined && error.host === undefined;
  if (!isHangUp) return error;
  if (request.shouldKeepAlive || !request.res?.headers['content-length'])
    return socketFault('other side closed');
  return cause(
    'ResponseContentLengthMismatchError',
    'UND_ERR_RES_CONTENT_LENGTH_MISMATCH',
    'Response body length does not match content-length header',
  );
}
