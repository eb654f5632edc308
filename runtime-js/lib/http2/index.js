// node:http2. The protocol is not implemented. The module loads, since many packages import it only to
// read its constants or to tell its messages from those of HTTP/1.1.

import { notImplemented } from '../internal/errors.js';
import { Stream } from '../stream/legacy.js';
import { Readable } from '../stream/readable.js';
import { constants } from './constants.js';

function refuse() {
  throw notImplemented('HTTP/2');
}

class Http2ServerRequest extends Readable {
  constructor() {
    super();
    refuse();
  }
}

class Http2ServerResponse extends Stream {
  constructor() {
    super();
    refuse();
  }
}

export default {
  connect: refuse,
  constants,
  createServer: refuse,
  createSecureServer: refuse,
  getDefaultSettings: refuse,
  getPackedSettings: refuse,
  getUnpackedSettings: refuse,
  performServerHandshake: refuse,
  sensitiveHeaders: Symbol('sensitiveHeaders'),
  Http2ServerRequest,
  Http2ServerResponse,
};
