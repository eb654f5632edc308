// `--experimental-network-inspection`: shows the requests of `http`, `http2`, `fetch` and `WebSocket`.

import { requireBuiltin } from 'native:loader';
import { Buffer } from '../../buffer/buffer.js';
import { channel } from '../../diagnostics_channel/channel.js';
import { Network } from './index.js';

const { performance } = requireBuiltin('perf_hooks');
const { MIMEType } = requireBuiltin('util');

const SEPARATORS = { __proto__: null, cookie: '; ', 'set-cookie': '\n' };

/** By the object that stands for a request in its own module. */
const exchanges = new WeakMap();
let lastId = 0;

const timestamp = () => performance.now() / 1000;

/** Names and values, with the values of one name joined. */
function headersOf(entries) {
  const headers = { __proto__: null };
  for (const [name, value] of entries) {
    const values = [headers[name] ?? [], value].flat();
    headers[name] = values.join(SEPARATORS[name.toLowerCase()] ?? ', ');
  }
  return headers;
}

const pairsOf = (list) => list.flatMap((name, at) => (at % 2 === 0 ? [[`${name}`, list[at + 1]]] : []));

function contentTypeOf(headers) {
  try {
    const type = new MIMEType(Object.entries(headers).find(([name]) => /^content-type$/i.test(name))[1]);
    return { mimeType: type.essence, charset: type.params.get('charset')?.toLowerCase() ?? '' };
  } catch {
    return { mimeType: '', charset: '' };
  }
}

class Exchange {
  requestId = `node-network-event-${++lastId}`;
  #hasEnded = false;

  constructor(owner, url, type) {
    Object.assign(this, { url, type });
    exchanges.set(owner, this);
  }

  tell(event, params) {
    Network[event]({ requestId: this.requestId, timestamp: timestamp(), ...params });
  }

  request(method, entries, hasPostData) {
    const headers = headersOf(entries);
    const request = { url: this.url, method, headers, hasPostData };
    this.tell('requestWillBeSent', {
      wallTime: Date.now() / 1000,
      request,
      charset: contentTypeOf(headers).charset,
    });
    return this;
  }

  send(chunk, encoding) {
    if (typeof chunk === 'string') this.tell('dataSent', { data: Buffer.from(chunk, encoding) });
    else if (ArrayBuffer.isView(chunk)) this.tell('dataSent', { data: chunk });
  }

  /** Shows what is written to the stream as the request's body. */
  tapWrites(stream) {
    const send = (chunk, encoding) => this.send(chunk, typeof encoding === 'string' ? encoding : undefined);
    tap(stream, 'write', send);
    tap(stream, 'end', (chunk, encoding) => {
      send(chunk, encoding);
      this.tell('dataSent', { finished: true });
    });
  }

  respond(status, statusText, entries) {
    const headers = headersOf(entries);
    const response = { url: this.url, status, statusText, headers, ...contentTypeOf(headers) };
    this.tell('responseReceived', { type: this.type, response });
  }

  receive(data) {
    if (ArrayBuffer.isView(data))
      this.tell('dataReceived', { dataLength: data.byteLength, encodedDataLength: data.byteLength, data });
  }

  end(error) {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    if (error) this.tell('loadingFailed', { type: this.type, errorText: `${error.message}` });
    else this.tell('loadingFinished');
  }
}

/** A listener for `data` would make the stream flow, so its method is watched instead. */
function tap(stream, method, observe) {
  const original = stream[method];
  function value(...args) {
    observe(...args);
    return original.apply(this, args);
  }
  Object.defineProperty(stream, method, { value, writable: true, configurable: true });
}

const SUBSCRIBERS = {
  'http.client.request.created'({ request }) {
    const { protocol, path, method } = request;
    const url = URL.canParse(path)
      ? path
      : `${protocol}//${request.getHeader('host') ?? request.host}${path}`;
    const hasBody = method !== 'GET' && method !== 'HEAD';
    new Exchange(request, url, 'Other')
      .request(method, Object.entries(request.getHeaders()), hasBody)
      .tapWrites(request);
  },
  'http.client.response.finish'({ request, response }) {
    const exchange = exchanges.get(request);
    if (exchange === undefined) return;
    exchange.respond(response.statusCode, response.statusMessage, Object.entries(response.headers));
    tap(response, 'push', (chunk) => exchange.receive(chunk));
    response.once('end', () => exchange.end());
    response.once('close', () => exchange.end(response.complete ? undefined : new Error('aborted')));
  },
  'http.client.request.error': ({ request, error }) => exchanges.get(request)?.end(error),

  'http2.client.stream.created'({ stream, headers }) {
    const url = `${headers[':scheme']}://${headers[':authority'] ?? headers.host}${headers[':path'] ?? ''}`;
    // As on Node, a pushed stream, which has an even number, is not known to be without one.
    const hasBody = !stream.writableEnded || stream.id % 2 === 0;
    const exchange = new Exchange(stream, url, 'Other').request(
      headers[':method'],
      Object.entries(headers),
      hasBody,
    );
    exchange.tapWrites(stream);
    tap(stream, 'push', (chunk) => exchange.receive(chunk));
  },
  'http2.client.stream.finish': ({ stream, headers }) =>
    exchanges.get(stream)?.respond(headers[':status'], '', Object.entries(headers)),
  'http2.client.stream.error': ({ stream, error }) => exchanges.get(stream)?.end(error),
  'http2.client.stream.close'({ stream }) {
    // A stream that was reset has its error still to come.
    if (!stream.rstCode) exchanges.get(stream)?.end();
    else stream.once('close', () => exchanges.get(stream)?.end(new Error('aborted')));
  },

  'undici:request:create'({ request }) {
    if (request.upgrade) return;
    const hasBody = request.method !== 'GET' && request.method !== 'HEAD';
    const url = `${request.origin}${request.path}`;
    new Exchange(request, url, 'Fetch').request(request.method, pairsOf(request.headers), hasBody);
  },
  'undici:request:bodyChunkSent': ({ request, chunk }) => exchanges.get(request)?.send(chunk),
  'undici:request:bodySent': ({ request }) => exchanges.get(request)?.tell('dataSent', { finished: true }),
  'undici:request:headers': ({ request, response: { statusCode, statusText, headers } }) =>
    exchanges.get(request)?.respond(statusCode, statusText, pairsOf(headers)),
  'undici:request:bodyChunkReceived': ({ request, chunk }) => exchanges.get(request)?.receive(chunk),
  'undici:request:trailers': ({ request }) => exchanges.get(request)?.end(),
  'undici:request:error': ({ request, error }) => exchanges.get(request)?.end(error),

  'undici:websocket:open'({ websocket, handshakeResponse: response }) {
    const exchange = new Exchange(websocket, websocket.url);
    Network.webSocketCreated({ requestId: exchange.requestId, url: websocket.url });
    exchange.tell('webSocketHandshakeResponseReceived', { response });
  },
  'undici:websocket:close': ({ websocket }) => exchanges.get(websocket)?.tell('webSocketClosed'),
};

export function followClients(follows) {
  for (const [name, subscriber] of Object.entries(SUBSCRIBERS))
    channel(name)[follows ? 'subscribe' : 'unsubscribe'](subscriber);
}
