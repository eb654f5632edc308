// An open WebSocket connection: messages both ways, and the closing handshake.

import { webSocketFrame } from 'native:http';
import { Buffer } from '../buffer/buffer.js';
import { TextDecoder } from '../encoding/index.js';
import { BINARY, CLOSE, FrameReader, PING, PONG, ProtocolError, TEXT } from './frames.js';

const NO_STATUS = 1005;
const ABNORMAL = 1006;
/** How long a server has to close the connection once either side has begun to. */
const CLOSING_TIMEOUT_MS = 30_000;

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

function decodeText(bytes) {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new ProtocolError('Received invalid UTF-8 in text frame.', 1007);
  }
}

const mayBeSent = (code) =>
  (code >= 1000 && code <= 1014 && (code < 1004 || code > 1006)) || (code >= 3000 && code <= 4999);

function parseClose(payload) {
  if (payload.length === 0) return { code: NO_STATUS, reason: '' };
  const code = payload[0] * 256 + payload[1];
  if (!mayBeSent(code)) throw new ProtocolError('Received close frame with an invalid status code.');
  return { code, reason: decodeText(payload.subarray(2)) };
}

export class Channel {
  /** The bytes of messages that have not reached the kernel. */
  bufferedAmount = 0;
  #socket;
  #owner;
  #frames = new FrameReader();
  /** Set while a Blob is being read, since what is sent after it has to wait. */
  #waiting = null;
  #hasSentClose = false;
  #receivedClose;
  #error;

  /** @param {{ onMessage(data: string | Buffer): void, onClosing(): void, onClose(outcome: object): void }} owner */
  constructor(socket, owner) {
    this.#socket = socket;
    this.#owner = owner;
    socket.on('data', (chunk) => this.#receive(chunk)).on('timeout', () => socket.destroy());
    socket.on('error', (error) => {
      this.#error ??= error;
    });
    socket.on('close', () => {
      const lost = {
        code: ABNORMAL,
        reason: '',
        error: this.#error ?? new TypeError('The connection was lost.'),
      };
      owner.onClose(this.#receivedClose ?? lost);
    });
    socket.resume();
  }

  /** @param {string | Uint8Array | Blob} data */
  send(data) {
    const size = typeof data === 'string' ? Buffer.byteLength(data) : (data.byteLength ?? data.size);
    this.bufferedAmount += size;
    const frameOf = (content) => webSocketFrame(typeof content === 'string' ? TEXT : BINARY, content);
    const isBlob = typeof data !== 'string' && !ArrayBuffer.isView(data);
    this.#enqueue(isBlob ? data.bytes().then(frameOf) : frameOf(data), () => {
      this.bufferedAmount -= size;
    });
  }

  close(code, reason = '') {
    if (this.#hasSentClose) return;
    this.#hasSentClose = true;
    const hasStatus = code !== undefined && code !== NO_STATUS;
    const payload = hasStatus ? Buffer.concat([Uint8Array.of(code >> 8, code), Buffer.from(reason)]) : '';
    this.#enqueue(webSocketFrame(CLOSE, payload));
    this.#socket.setTimeout(CLOSING_TIMEOUT_MS);
  }

  #enqueue(frame, onWritten) {
    const write = (bytes) => this.#socket.writable && this.#socket.write(bytes, onWritten);
    if (!this.#waiting && !(frame instanceof Promise)) {
      write(frame);
      return;
    }
    const turn = Promise.all([frame, this.#waiting]).then(
      ([bytes]) => {
        if (this.#waiting === turn) this.#waiting = null;
        write(bytes);
      },
      (error) => this.#socket.destroy(error),
    );
    this.#waiting = turn;
  }

  #receive(chunk) {
    if (this.#receivedClose) return;
    try {
      for (const [opcode, payload] of this.#frames.read(chunk)) {
        if (opcode === CLOSE) {
          this.#answerClose(payload);
          return;
        }
        if (this.#hasSentClose) continue;
        if (opcode === PING) this.#answerPing(payload);
        else if (opcode !== PONG) this.#owner.onMessage(opcode === TEXT ? decodeText(payload) : payload);
      }
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      this.close(error.status);
      this.#socket.destroy(error);
    }
  }

  /** A server that pings and never reads gets no more answers than the socket has room for. */
  #answerPing(payload) {
    if (this.#socket.writable && this.#socket.writableLength <= this.bufferedAmount + 64 * 1024) {
      this.#socket.write(webSocketFrame(PONG, payload));
    }
  }

  #answerClose(payload) {
    this.#receivedClose = parseClose(payload);
    this.#owner.onClosing();
    this.close(this.#receivedClose.code);
  }
}
