// node:dgram.

import { deprecate } from '../util/deprecate.js';
import { bindUdp } from './bind.js';
import './deprecated.js';
import { Socket } from './socket.js';

function createSocket(options, onMessage) {
  return new Socket(options, onMessage);
}

const _createSocketHandle = deprecate(
  (address, port, addressType, fd, flags) => bindUdp({ address, port, addressType, fd, flags }),
  'dgram._createSocketHandle() is deprecated',
  'DEP0112',
);

export default { _createSocketHandle, createSocket, Socket };
