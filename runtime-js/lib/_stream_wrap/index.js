// `JSStreamSocket` gives a stream a native handle. Coil's TLS runs over any duplex, and so has no use for one.

import { notImplemented } from '../internal/errors.js';
import { Socket } from '../net/socket.js';

process.emitWarning('The _stream_wrap module is deprecated.', 'DeprecationWarning', 'DEP0125');

export default class JSStreamSocket extends Socket {
  constructor() {
    super();
    throw notImplemented('JSStreamSocket');
  }
}
