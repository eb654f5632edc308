// The `undici:*` diagnostics channels, through which tracers follow `fetch` and add their headers to it.
// A dispatcher publishes for itself, so this is for the requests of Coil's own client.

import { isFieldValue, isToken } from 'native:http';
import { Buffer } from '../buffer/buffer.js';
import { activeChannels } from '../diagnostics_channel/active.js';
import { invalidHeader } from './errors.js';

/** These describe the connection and the framing, and a traced request does not list them. */
const UNLISTED = new Set(['connection', 'content-length', 'transfer-encoding', 'upgrade']);

const publish = (topic, message) => activeChannels.get(`undici:${topic}`)?.publish(message);
const asBuffers = (texts) => texts.map((text) => Buffer.from(text, 'latin1'));

/** What subscribers get as `request`. */
class Request {
  #pairs;

  constructor(url, path, method, pairs) {
    const find = (wanted) => pairs.find(([name]) => name.toLowerCase() === wanted)?.[1] ?? null;
    this.#pairs = pairs;
    this.method = method;
    this.completed = false;
    this.aborted = false;
    this.upgrade = find('upgrade');
    this.path = path;
    this.origin = url.origin.replace(/^ws/, 'http');
    this.protocol = url.protocol.replace(/^ws/, 'http');
    this.contentLength = find('content-length') && Number(find('content-length'));
    this.contentType = find('content-type');
    this.headers = pairs.filter(([name]) => !UNLISTED.has(name)).flat();
  }

  addHeader(name, value) {
    const values = [value ?? []].flat().map(String);
    const isValid =
      isToken(name) && !UNLISTED.has(name.toLowerCase()) && values.every((it) => isFieldValue(it));
    if (!isValid) throw invalidHeader(name);
    this.headers.push(name, value);
    this.#pairs.push(...values.map((item) => [name, item]));
    return this;
  }
}

/** Has `object[method]` show each chunk that it is given to `observe` first. */
function tap(object, method, observe) {
  const original = object[method];
  object[method] = function (chunk, ...rest) {
    observe(chunk);
    return original.call(this, chunk, ...rest);
  };
}

export class Trace {
  #request;
  #url;
  #hasFailed = false;

  /** Announces a request. Subscribers may add to `pairs`, its headers. */
  constructor(url, path, method, pairs) {
    this.#url = url;
    this.#request = new Request(url, path, method, pairs);
    publish('request:create', { request: this.#request });
  }

  follow(outgoing) {
    const request = this.#request;
    const onChunk = (chunk) => chunk && publish('request:bodyChunkSent', { request, chunk });
    tap(outgoing, 'write', onChunk);
    tap(outgoing, 'end', onChunk);
    outgoing.once('socket', (socket) => this.#followSocket(outgoing, socket));
    outgoing.once('finish', () => publish('request:bodySent', { request }));
    outgoing.once('response', (incoming) => this.#followResponse(incoming));
  }

  #followSocket(outgoing, socket) {
    const request = this.#request;
    const announceHead = () => {
      const headers = outgoing._header
        .replace(/^(content-length|transfer-encoding): .*\r\n/gm, '')
        .slice(0, -2);
      publish('client:sendHeaders', { request, headers, socket });
    };
    if (!socket.connecting) return announceHead();
    const { host, hostname, port } = this.#url;
    const connectParams = {
      host,
      hostname,
      protocol: request.protocol,
      port,
      servername: socket.servername ?? null,
    };
    const connector = outgoing.agent.createConnection;
    const onError = (error) => publish('client:connectError', { connectParams, connector, error });
    publish('client:beforeConnect', { connectParams, connector });
    socket
      .prependOnceListener('error', onError)
      .prependOnceListener(socket.encrypted ? 'secureConnect' : 'connect', () => {
        socket.off('error', onError);
        publish('client:connected', {
          connectParams: { ...connectParams, version: 'h1' },
          connector,
          socket,
        });
        announceHead();
      });
  }

  #followResponse(incoming) {
    const request = this.#request;
    const { statusCode, statusMessage: statusText, rawHeaders } = incoming;
    publish('request:headers', {
      request,
      response: { statusCode, headers: asBuffers(rawHeaders), statusText },
    });
    tap(incoming, 'push', (chunk) => {
      if (chunk) return publish('request:bodyChunkReceived', { request, chunk });
      request.completed = true;
      publish('request:trailers', { request, trailers: asBuffers(incoming.rawTrailers) });
    });
  }

  fail(error) {
    const request = this.#request;
    if (request.completed || this.#hasFailed) return;
    this.#hasFailed = true;
    request.aborted = true;
    publish('request:error', { request, error });
  }
}
