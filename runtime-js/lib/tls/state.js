/**
 * On a socket, what its handshake needs. The constructor sets `isServer`, `context`, `protocols` and the
 * callbacks. `tls.connect` and a server add `verify(socket)`, which runs after each handshake and may destroy
 * the socket, and `announce()`, which runs if it does not.
 */
export const kTls = Symbol('tls');
