// The WebSocket class of the WHATWG standard.

import { isToken } from 'native:http';
import { load } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import { activeChannels } from '../diagnostics_channel/active.js';
import { Event } from '../events/event.js';
import { defineEventHandler, EventTarget } from '../events/event-target.js';
import { DOMException } from '../internal/dom-exception.js';
import { toUSVString } from '../internal/web-idl/arguments.js';
import { defineConstants, defineInterface } from '../internal/web-idl/interface.js';
import { requireArgumentCount } from '../internal/web-idl/undici.js';
import { CloseEvent, ErrorEvent } from './events.js';

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const { CONNECTING, OPEN, CLOSING, CLOSED } = STATES;
const MAX_REASON_SIZE = 123;

function checkedURL(text) {
  const url = URL.parse(text);
  if (!url) throw new DOMException('TypeError: Invalid URL', 'SyntaxError');
  if (/^https?:$/.test(url.protocol)) url.protocol = url.protocol.replace('http', 'ws');
  if (!/^wss?:$/.test(url.protocol)) throw new DOMException('expected a ws: or wss: url', 'SyntaxError');
  if (url.href.includes('#')) throw new DOMException('hash', 'SyntaxError');
  return url;
}

function checkedProtocols(given = []) {
  const protocols = Object(given) === given ? Array.from(given, String) : [`${given}`];
  const distinct = new Set(protocols.map((name) => name.toLowerCase()));
  if (distinct.size === protocols.length && protocols.every((name) => isToken(name))) return protocols;
  throw new DOMException('Invalid Sec-WebSocket-Protocol value', 'SyntaxError');
}

function messageContent(data) {
  if (ArrayBuffer.isView(data) || /^(Blob|File)$/.test(data?.[Symbol.toStringTag])) return data;
  return data instanceof ArrayBuffer ? new Uint8Array(data) : toUSVString(data);
}

export class WebSocket extends EventTarget {
  #url;
  #state = CONNECTING;
  #protocol = '';
  #extensions = '';
  #binaryType = 'blob';
  #channel;
  #giveUp;

  /** @param {string | string[] | { protocols?: string | string[], headers?: object, dispatcher?: object }} [options] */
  constructor(url, options = undefined) {
    super();
    requireArgumentCount(arguments.length, 1, 'WebSocket constructor');
    const isDictionary = options === null || (typeof options === 'object' && !(Symbol.iterator in options));
    const { protocols, headers, dispatcher } = isDictionary ? { ...options } : { protocols: options };
    this.#url = checkedURL(toUSVString(url));
    this.#giveUp = load('websocket/handshake.js').shakeHands(
      this.#url,
      { protocols: checkedProtocols(protocols), headers, dispatcher },
      (socket, response) => this.#open(socket, response),
      (error) => this.#closed({ code: 1006, reason: '', error }),
    );
  }

  #publish(topic, details) {
    activeChannels.get(`undici:websocket:${topic}`)?.publish({ ...details, websocket: this });
  }

  #open(socket, { status, statusText, headers }) {
    this.#state = OPEN;
    this.#protocol = headers.get('sec-websocket-protocol') ?? '';
    this.#extensions = headers.get('sec-websocket-extensions') ?? '';
    socket.on('error', (error) => activeChannels.get('undici:websocket:socket_error')?.publish(error));
    this.#channel = new (load('websocket/channel.js').Channel)(socket, this.#extensions !== '', {
      onControl: (kind, payload) => this.#publish(kind, { payload: Buffer.from(payload) }),
      onMessage: (data) => this.#deliver(data),
      onClosing: () => {
        this.#state = CLOSING;
      },
      onClose: (outcome) => this.#closed(outcome),
    });
    this.dispatchEvent(new Event('open'));
    if (!activeChannels.has('undici:websocket:open')) return;
    const handshakeResponse = { status, statusText, headers: Object.fromEntries(headers.sorted()) };
    const { protocol, extensions } = this;
    this.#publish('open', { address: socket.address?.(), protocol, extensions, handshakeResponse });
  }

  #deliver(content) {
    const data = typeof content !== 'string' && this.#binaryType === 'blob' ? new Blob([content]) : content;
    const { MessageEvent } = load('worker_threads/message-event.js');
    this.dispatchEvent(new MessageEvent('message', { data, origin: this.#url.origin }));
  }

  #closed({ code, reason, error }) {
    if (this.#state === CLOSED) return;
    this.#state = CLOSED;
    if (error) this.dispatchEvent(new ErrorEvent('error', { error }));
    this.dispatchEvent(new CloseEvent('close', { code, reason, wasClean: !error }));
    this.#publish('close', { code, reason });
  }

  send(data) {
    requireArgumentCount(arguments.length, 1, 'WebSocket.send');
    if (this.#state === CONNECTING) throw new DOMException('Sent before connected.', 'InvalidStateError');
    if (this.#state === OPEN) this.#channel.send(messageContent(data));
  }

  close(givenCode = undefined, givenReason = undefined) {
    const code = givenCode === undefined ? undefined : Math.round(givenCode);
    const reason = givenReason === undefined ? '' : toUSVString(givenReason);
    if (code !== undefined && code !== 1000 && !(code >= 3000 && code <= 4999)) {
      throw new DOMException('invalid code', 'InvalidAccessError');
    }
    const size = Buffer.byteLength(reason);
    if (size > MAX_REASON_SIZE) {
      throw new DOMException(
        `Reason must be less than ${MAX_REASON_SIZE} bytes; received ${size}`,
        'SyntaxError',
      );
    }
    if (this.#state >= CLOSING) return;
    this.#state = CLOSING;
    if (this.#channel) this.#channel.close(code ?? (reason ? 1000 : undefined), reason);
    else this.#giveUp();
  }

  get url() {
    return this.#url.href;
  }

  get readyState() {
    return this.#state;
  }

  get bufferedAmount() {
    return this.#channel?.bufferedAmount ?? 0;
  }

  get protocol() {
    return this.#protocol;
  }

  get extensions() {
    return this.#extensions;
  }

  get binaryType() {
    return this.#binaryType;
  }

  set binaryType(type) {
    if (type === 'blob' || type === 'arraybuffer') this.#binaryType = type;
  }
}

for (const type of ['open', 'message', 'error', 'close']) defineEventHandler(WebSocket.prototype, type);
defineConstants(WebSocket, Object.entries(STATES));
defineInterface(WebSocket);
