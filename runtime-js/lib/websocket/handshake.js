// The opening handshake of a WebSocket client.

import { webSocketKeys } from 'native:http';
import { HeaderList, Headers, listOf } from '../fetch/headers.js';
import { addDefaultHeaders, openRequest } from '../fetch/origins.js';

function faultIn({ headers }, accept, protocols) {
  const protocol = headers['sec-websocket-protocol'];
  if (headers.upgrade.toLowerCase() !== 'websocket')
    return 'Server did not set Upgrade header to "websocket".';
  if (headers['sec-websocket-accept'] !== accept)
    return 'Incorrect hash received in Sec-WebSocket-Accept header.';
  if (headers['sec-websocket-extensions']) return 'Server chose an extension that was not offered.';
  if (protocol === undefined)
    return protocols.length > 0 ? 'Server did not respond with sent protocols.' : undefined;
  return protocols.includes(protocol) ? undefined : 'Protocol was not set in the opening handshake.';
}

/**
 * Asks `url` to switch protocols. Exactly one of the callbacks follows.
 * @param {(socket: import('net').Socket, protocol: string) => void} onOpen
 * @param {(error: Error) => void} onFailure
 * @returns {() => void} What gives up.
 */
export function shakeHands(url, protocols, extraHeaders, onOpen, onFailure) {
  const [key, accept] = webSocketKeys();
  const headers = extraHeaders ? listOf(new Headers(extraHeaders)) : new HeaderList();
  headers.delete('host');
  headers.set('connection', 'upgrade');
  headers.set('upgrade', 'websocket');
  headers.set('sec-websocket-key', key);
  headers.set('sec-websocket-version', '13');
  if (protocols.length > 0) headers.set('sec-websocket-protocol', protocols.join(', '));
  addDefaultHeaders(headers, url, 'websocket');

  const refused = (cause) =>
    onFailure(new TypeError('Received network error or non-101 status code.', { cause }));
  let request;
  try {
    request = openRequest(url, 'GET', headers.asWritten());
  } catch (error) {
    process.nextTick(refused, error);
    return () => {};
  }
  request.on('error', refused).on('response', (response) => {
    request
      .off('error', refused)
      .on('error', () => {})
      .destroy();
    refused(new Error(`Unexpected status ${response.statusCode}`));
  });
  request.on('upgrade', (response, socket, head) => {
    const fault = faultIn(response, accept, protocols);
    if (fault) {
      socket.destroy();
      onFailure(new TypeError(fault));
      return;
    }
    if (head.length > 0) socket.unshift(head);
    onOpen(socket.setTimeout(0), response.headers['sec-websocket-protocol'] ?? '');
  });
  request.end();
  return () => request.destroy();
}
