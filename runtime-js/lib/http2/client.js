// `http2.connect`, and its sessions.

import { requireBuiltin } from 'native:loader';
import { invalidArgType } from '../internal/errors.js';
import { isIP } from '../net/ip.js';
import { URL } from '../url/url.js';
import { acceptPromise, acceptResponse, sendRequest } from './client-stream.js';
import { http2Error } from './errors.js';
import { sessionOptions } from './options.js';
import { Http2Session, usable } from './session.js';
import { kConnection } from './symbols.js';

const CLIENT = { side: 'client', acceptStream: acceptPromise, acceptResponse };
const DEFAULT_PORTS = { 'http:': 80, 'https:': 443 };

class ClientHttp2Session extends Http2Session {
  request(headers, options) {
    const connection = usable(this);
    if (connection.isClosed) throw http2Error('GOAWAY_SESSION');
    return sendRequest(connection, headers, options);
  }
}

/** Through the public modules, since tracers and mocks replace their `connect`. */
function dial(protocol, host, port, options) {
  if (protocol === 'http:') return requireBuiltin('net').connect({ port, host, ...options });
  if (protocol !== 'https:') throw http2Error('UNSUPPORTED_PROTOCOL', protocol);
  const ALPNProtocols = options.ALPNCallback
    ? undefined
    : ['h2', ...(options.allowHTTP1 ? ['http/1.1'] : [])];
  const servername = options.servername ?? (isIP(host) ? undefined : host);
  return requireBuiltin('tls').connect({ port, host, ...options, ALPNProtocols, servername });
}

export function connect(target, second, third) {
  const [given, listener] = typeof second === 'function' ? [undefined, second] : [second, third];
  const options = sessionOptions(given);
  const url = typeof target === 'string' ? new URL(target) : target;
  if (typeof url !== 'object' || url === null)
    throw invalidArgType('authority', ['string', 'Object', 'URL'], url);
  const protocol = url.protocol || options.protocol || 'https:';
  const port = `${url.port || DEFAULT_PORTS[protocol] || DEFAULT_PORTS['https:']}`;
  const host = (url.hostname || url.host || 'localhost').replace(/^\[(.*)\]$/, '$1');

  const { createConnection } = options;
  const socket =
    typeof createConnection === 'function'
      ? createConnection(url, options)
      : dial(protocol, host, port, options);
  const session = new ClientHttp2Session(CLIENT, socket, options);
  const name = options.servername || (isIP(host) === 6 ? `[${host}]` : host);
  session[kConnection].target = { authority: `${name}:${port}`, scheme: protocol.slice(0, -1) };
  if (typeof listener === 'function') session.once('connect', listener);
  return session;
}
