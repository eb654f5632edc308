// `inspector.Network`: how a library shows its requests to the inspector's clients.

import { callProtocol } from 'native:inspector';
import { Buffer } from '../../buffer/buffer.js';
import { codedError } from '../../internal/errors.js';
import { validateObject } from '../../internal/validators.js';

const EVENTS = `requestWillBeSent responseReceived dataSent dataReceived loadingFinished loadingFailed webSocketCreated
  webSocketHandshakeResponseReceived webSocketClosed`;

export const Network = {};
for (const event of EVENTS.split(/\s+/)) {
  Network[event] = (params = {}) => {
    validateObject(params, 'params');
    const { data, ...rest } = params;
    if (data !== undefined && !ArrayBuffer.isView(data))
      throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'Expected data to be Uint8Array in event');
    // The caller may fill its buffer again.
    const bytes = data && Buffer.copyBytesFrom(data);
    const isRefused = callProtocol('network', [event, JSON.stringify(rest), bytes]);
    if (isRefused) throw new TypeError('Missing requestId in event');
  };
}
