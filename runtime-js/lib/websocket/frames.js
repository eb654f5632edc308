// The frames that a WebSocket server sends (RFC 6455, section 5), put together into messages.

import { Buffer } from '../buffer/buffer.js';

export const CONTINUATION = 0;
export const TEXT = 1;
export const BINARY = 2;
export const CLOSE = 8;
export const PING = 9;
export const PONG = 10;

const OPCODES = [CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG];
const MAX_MESSAGE_SIZE = 128 * 1024 * 1024;

/** A breach of the protocol. `status` goes into the closing frame. */
export class ProtocolError extends TypeError {
  constructor(message, status = 1002) {
    super(message);
    this.status = status;
  }
}

export class FrameReader {
  #chunks = [];
  #available = 0;
  /** Chunks are not joined again before so many bytes are there. */
  #needed = 2;
  /** The opcode, the fragments and the size of the message in progress. */
  #message = null;

  /** Yields `[opcode, payload]` for each message and control frame that `chunk` completes. */
  *read(chunk) {
    this.#chunks.push(chunk);
    this.#available += chunk.length;
    if (this.#available < this.#needed) return;
    let bytes = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    for (let frame = this.#takeFrame(bytes); frame; frame = this.#takeFrame(bytes)) {
      bytes = bytes.subarray(this.#needed);
      const complete = frame.opcode >= CLOSE ? [frame.opcode, frame.payload] : this.#addFragment(frame);
      if (complete) yield complete;
    }
    this.#chunks = bytes.length > 0 ? [bytes] : [];
    this.#available = bytes.length;
  }

  /** The frame at the start of `bytes`, if all of it is there. Sets `#needed` to its size, as far as known. */
  #takeFrame(bytes) {
    this.#needed = 2;
    if (bytes.length < 2) return undefined;
    const [isFinal, opcode, shortLength] = [bytes[0] >= 0x80, bytes[0] & 0x0f, bytes[1] & 0x7f];
    if (bytes[0] & 0x70) throw new ProtocolError('RSV1, RSV2, RSV3 must be clear');
    if (bytes[1] & 0x80) throw new ProtocolError('Frame cannot be masked');
    if (!OPCODES.includes(opcode)) throw new ProtocolError('Invalid opcode received');
    if (opcode >= CLOSE && (!isFinal || shortLength > 125)) {
      throw new ProtocolError('Control frame either too large or fragmented');
    }
    const start = 2 + (shortLength === 126 ? 2 : 0) + (shortLength === 127 ? 8 : 0);
    this.#needed = start;
    if (bytes.length < start) return undefined;
    const length =
      start === 2 ? shortLength : bytes.subarray(2, start).reduce((sum, byte) => sum * 256 + byte);
    if (length + (this.#message?.size ?? 0) > MAX_MESSAGE_SIZE) {
      throw new ProtocolError('Payload size exceeds maximum allowed size', 1009);
    }
    this.#needed += length;
    return bytes.length < this.#needed
      ? undefined
      : { isFinal, opcode, payload: bytes.subarray(start, this.#needed) };
  }

  #addFragment({ isFinal, opcode, payload }) {
    if (this.#message && opcode !== CONTINUATION) throw new ProtocolError('Expected continuation frame');
    if (!this.#message && opcode === CONTINUATION) throw new ProtocolError('Unexpected continuation frame');
    if (!this.#message && isFinal) return [opcode, payload];
    this.#message ??= { opcode, fragments: [], size: 0 };
    const message = this.#message;
    if (payload.length > 0) message.fragments.push(payload);
    message.size += payload.length;
    if (!isFinal) return undefined;
    this.#message = null;
    return [message.opcode, Buffer.concat(message.fragments)];
  }
}
