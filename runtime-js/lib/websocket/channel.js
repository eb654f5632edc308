// An open WebSocket connection: messages both ways, and the closing handshake.

import { closeFrame, createFrameReader, messageFrame, pongFrame, readFrames } from 'native:http';
import { Buffer } from '../buffer/buffer.js';

const PROTOCOL_ERROR = 1002;
const NO_STATUS = 1005;
const ABNORMAL = 1006;
const INVALID_TEXT = 1007;
/** How long a server has to close the connection once either side has begun to. */
const CLOSING_TIMEOUT_MS = 30_000;

const mayBeSent = (code) =>
  (code >= 1000 && code <= 1014 && (code < 1004 || code > 1006)) || (code >= 3000 && code <= 4999);

export class Channel {
  /** The bytes of messages that have not reached the kernel. */
  bufferedAmount = 0;
  #socket;
  #owner;
  #frames;
  /** Set while a Blob is being read, since what is sent after it has to wait. */
  #waiting = null;
  #hasSentClose = false;
  #receivedClose;
  #error;

  /**
   * @param {boolean} inflates Whether the server may compress its messages.
   * @param {object} owner Has `onMessage(data)`, `onControl(kind, payload)`, `onClosing()` and `onClose(outcome)`.
   */
  constructor(socket, inflates, owner) {
    this.#frames = createFrameReader(inflates);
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
    const isBlob = typeof data !== 'string' && !ArrayBuffer.isView(data);
    this.#enqueue(isBlob ? data.bytes().then(messageFrame) : messageFrame(data), () => {
      this.bufferedAmount -= size;
    });
  }

  close(code, reason = '') {
    if (this.#hasSentClose) return;
    this.#hasSentClose = true;
    this.#enqueue(closeFrame(code, reason));
    this.#socket.setTimeout?.(CLOSING_TIMEOUT_MS);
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
    if (this.#receivedClose || this.#error) return;
    for (const [kind, data, code] of readFrames(this.#frames, chunk)) {
      // Messages are dropped once this side has begun to close, so their text does not matter.
      if (this.#error || (this.#hasSentClose && kind === 'fault' && code === INVALID_TEXT)) continue;
      if (kind === 'fault') this.#fail(code, data);
      else if (kind === 'close') this.#answerClose(code, data);
      else if (kind === 'ping') this.#answerPing(data);
      else if (kind === 'pong') this.#owner.onControl(kind, data);
      else if (!this.#hasSentClose) this.#owner.onMessage(data);
    }
  }

  #fail(code, reason) {
    this.#error = new TypeError(reason);
    this.close(code, reason);
    this.#socket.destroy();
  }

  /** A server that pings and never reads gets no more answers than the socket has room for. */
  #answerPing(payload) {
    if (this.#socket.writable && this.#socket.writableLength <= this.bufferedAmount + 64 * 1024) {
      this.#socket.write(pongFrame(payload));
    }
    this.#owner.onControl('ping', payload);
  }

  #answerClose(code, reason) {
    if (code !== undefined && !mayBeSent(code)) {
      this.#fail(PROTOCOL_ERROR, 'Invalid status code');
      return;
    }
    this.#receivedClose = { code: code ?? NO_STATUS, reason };
    this.#owner.onClosing();
    this.close(code);
  }
}
