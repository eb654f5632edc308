// Turns a server's 'stream' into the events that an HTTP/1.1 server has.

import { kOptions } from '../symbols.js';
import { createRequest } from './request.js';
import { createResponse } from './response.js';

function refuse(response, status) {
  response.statusCode = status;
  response.end();
}

/** `this` is the server. */
export function serveStream(stream, headers, _flags, rawHeaders) {
  const { Http2ServerRequest: Request, Http2ServerResponse: Response } = this[kOptions];
  const request = Request
    ? new Request(stream, headers, undefined, rawHeaders)
    : createRequest(stream, headers, rawHeaders);
  const response = Response ? new Response(stream) : createResponse(stream);

  if (headers[':method'] === 'CONNECT') {
    if (!this.emit('connect', request, response)) refuse(response, 405);
  } else if (headers.expect === undefined) {
    this.emit('request', request, response);
  } else if (headers.expect.toLowerCase() !== '100-continue') {
    if (!this.emit('checkExpectation', request, response)) refuse(response, 417);
  } else if (!this.emit('checkContinue', request, response)) {
    response.writeContinue();
    this.emit('request', request, response);
  }
}
