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

/** The names in an `ALPNProtocols` option, with one character for each byte. */
export function protocolNames(protocols) {
  const out = { ALPNProtocols: Buffer.alloc(0) };
  convertALPNProtocols(protocols, out);
  const wire = out.ALPNProtocols;
  const names = [];
  for (let at = 0; at < wire.length; at += wire[at] + 1) {
    if (wire[at] === 0 || at + wire[at] >= wire.length)
      throw invalidArgValue('options.ALPNProtocols', protocols);
    names.push(wire.toString('latin1', at + 1, at + 1 + wire[at]));
  }
  return names;
}
