// The opening handshake of a WebSocket client.

import { webSocketKeys } from 'native:http';
import { load } from 'native:loader';
import { chooseDispatcher } from '../fetch/dispatcher.js';
import { HeaderList, Headers, listOf } from '../fetch/headers.js';
import { addDefaultHeaders, openRequest, reportFailure } from '../fetch/origins.js';

/** An answer to our offer: the extension alone, with the parameters of RFC 7692. */
const DEFLATE =
  /^permessage-deflate(\s*;\s*(client|server)_(no_context_takeover|max_window_bits(=("?)([89]|1[0-5])\5)?))*$/;

/** Over HTTP/2, which only a dispatcher speaks here, there is no upgrade and no key (RFC 8441). */
function faultInUpgrade({ status, headers }, socket, accept) {
  if (status === 200 && socket.session) return undefined;
  if (headers.get('upgrade')?.toLowerCase() !== 'websocket')
    return 'Server did not set Upgrade header to "websocket".';
  return headers.get('sec-websocket-accept') === accept
    ? undefined
    : 'Incorrect hash received in Sec-WebSocket-Accept header.';
}

function faultInChoices(headers, protocols) {
  const [extensions, protocol] = [
    headers.get('sec-websocket-extensions'),
    headers.get('sec-websocket-protocol'),
  ];
  if (extensions && !DEFLATE.test(extensions)) return 'Server chose an extension that was not offered.';
  if (protocol === null)
    return protocols.length > 0 ? 'Server did not respond with sent protocols.' : undefined;
  return protocols.includes(protocol) ? undefined : 'Protocol was not set in the opening handshake.';
}

/**
 * Asks for the upgrade with Coil's own client.
 * @param {(response: { status: number, statusText: string, headers: HeaderList }, socket: object) => void} onUpgrade
 * @returns {() => void} What gives up.
 */
function upgrade(url, headers, onUpgrade, onFailure) {
  let request;
  try {
    request = openRequest(url, 'GET', [
      ['connection', 'upgrade'],
      ['upgrade', 'websocket'],
      ...headers.asWritten(),
    ]);
  } catch (error) {
    process.nextTick(onFailure, error);
    return () => {};
  }
  request.on('error', (error) => {
    reportFailure(request, error);
    onFailure(error);
  });
  request.on('response', (response) => {
    request.destroy();
    onFailure(new Error(`Unexpected status ${response.statusCode}`));
  });
  request.on('upgrade', ({ statusCode: status, statusMessage: statusText, rawHeaders }, socket, head) => {
    if (head.length > 0) socket.unshift(head);
    onUpgrade({ status, statusText, headers: HeaderList.fromRaw(rawHeaders) }, socket);
  });
  request.end();
  return () => request.destroy();
}

/**
 * Asks `url` to switch protocols. Exactly one of the callbacks follows.
 * @param {{ protocols: string[], headers?: object, dispatcher?: object }} options
 * @param {(socket: import('net').Socket, response: object) => void} onOpen
 * @param {(error: Error) => void} onFailure
 * @returns {() => void} What gives up.
 */
export function shakeHands(url, { protocols, headers: extraHeaders, dispatcher: given }, onOpen, onFailure) {
  const [key, accept] = webSocketKeys();
  const headers = extraHeaders ? listOf(new Headers(extraHeaders)) : new HeaderList();
  for (const name of ['host', 'connection', 'upgrade']) headers.delete(name);
  headers.set('sec-websocket-key', key);
  headers.set('sec-websocket-version', '13');
  if (protocols.length > 0) headers.set('sec-websocket-protocol', protocols.join(', '));
  headers.set('sec-websocket-extensions', 'permessage-deflate; client_max_window_bits');
  addDefaultHeaders(headers, url, 'websocket');
  headers.setDefault('pragma', 'no-cache');
  headers.setDefault('cache-control', 'no-cache');

  let isSettled = false;
  const fail = (message, options) => {
    if (!isSettled) onFailure(new TypeError(message, options));
    isSettled = true;
  };
  const refused = (cause) => fail('Received network error or non-101 status code.', { cause });
  const onUpgrade = (response, socket) => {
    const fault = faultInUpgrade(response, socket, accept) ?? faultInChoices(response.headers, protocols);
    if (fault || isSettled) {
      socket.destroy();
      fail(fault);
      return;
    }
    isSettled = true;
    socket.setTimeout?.(0);
    onOpen(socket, response);
  };
  const dispatcher = chooseDispatcher(given);
  if (!dispatcher) return upgrade(url, headers, onUpgrade, refused);
  return load('fetch/dispatched.js').upgrade(dispatcher, url, headers, onUpgrade, refused);
}
