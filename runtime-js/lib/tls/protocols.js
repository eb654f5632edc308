// Lists of application protocols (ALPN), as names and in their wire form.

import { Buffer } from '../buffer/buffer.js';
import { codedError, invalidArgValue } from '../internal/errors.js';

function encodeName(name, index) {
  const bytes = Buffer.from(name);
  if (bytes.length <= 255) return [Uint8Array.of(bytes.length), bytes];
  const message = `The byte length of the protocol at index ${index} exceeds the maximum length. It must be <= 255. Received ${bytes.length}`;
  throw codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** Sets `out.ALPNProtocols` to the wire form of `protocols`, in which each name follows its length. */
export function convertALPNProtocols(protocols, out) {
  if (Array.isArray(protocols)) {
    out.ALPNProtocols = Buffer.concat(protocols.flatMap(encodeName));
  } else if (ArrayBuffer.isView(protocols)) {
    out.ALPNProtocols = Buffer.from(
      new Uint8Array(protocols.buffer, protocols.byteOffset, protocols.byteLength),
    );
  }
}

/** The checked wire form of an `ALPNProtocols` option, unless it names none. */
export function protocolList(protocols) {
  if (!protocols) return undefined;
  const out = {};
  convertALPNProtocols(protocols, out);
  const wire = out.ALPNProtocols ?? [];
  for (let at = 0; at < wire.length; at += wire[at] + 1) {
    if (wire[at] === 0 || at + wire[at] >= wire.length)
      throw invalidArgValue('options.ALPNProtocols', protocols);
  }
  return wire.length > 0 ? wire : undefined;
}
