// tls.connect.

import { validateFunction, validateNumber, validateString } from '../internal/validators.js';
import { normalizeArgs } from '../net/arguments.js';
import { connectionReset } from '../net/errors.js';
import { isIP } from '../net/ip.js';
import { kTls, peerFault } from './handshake.js';
import { settings } from './settings.js';
import { TLSSocket } from './socket.js';

const warned = new Set();

function warnOnce(message, ...rest) {
  if (!warned.has(message)) process.emitWarning(message, ...rest);
  warned.add(message);
}

function verifiesByDefault() {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  warnOnce(
    "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and HTTPS requests insecure by disabling certificate verification.",
  );
  return false;
}

function verifyServer(socket, { servername, host, socket: plain, checkServerIdentity, rejectUnauthorized }) {
  const name = servername || host || plain?._host || 'localhost';
  const fault = peerFault(socket) ?? checkServerIdentity(name, socket.getPeerCertificate(true));
  socket.authorized = !fault;
  if (!fault) return;
  socket.authorizationError = fault.code || fault.message;
  if (rejectUnauthorized) socket.destroy(fault);
}

function readOptions(args) {
  const [target, onSecureConnect] = normalizeArgs(args);
  const extra = args.slice(1, 3).find((argument) => typeof argument === 'object' && argument !== null);
  const defaults = {
    rejectUnauthorized: verifiesByDefault(),
    checkServerIdentity: settings.checkServerIdentity,
  };
  const options = { ...defaults, minDHSize: 1024, ...target, ...extra };
  options.rejectUnauthorized = options.rejectUnauthorized !== false;
  validateFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  validateNumber(options.minDHSize, 'options.minDHSize', 1);
  if (options.servername) validateString(options.servername, 'name');
  if (options.servername && isIP(options.servername)) {
    const message =
      'Setting the TLS ServerName to an IP address is not permitted by RFC 6066. This will be ignored in a future version.';
    warnOnce(message, 'DeprecationWarning', 'DEP0123');
  }
  return [options, onSecureConnect];
}

export function connect(...args) {
  const [options, onSecureConnect] = readOptions(args);
  const socket = new TLSSocket(options.socket, { ...options, isServer: false });
  const onEarlyEnd = () => {
    const error = connectionReset(
      'Client network socket disconnected before secure TLS connection was established',
    );
    const { path, host, port, localAddress } = options;
    socket.destroy(Object.assign(error, { path, host, port, localAddress }));
  };
  socket.prependListener('end', onEarlyEnd);
  socket[kTls].verify = () => verifyServer(socket, options);
  socket[kTls].announce = () => socket.off('end', onEarlyEnd).emit('secureConnect');
  if (onSecureConnect) socket.once('secureConnect', onSecureConnect);
  if (options.socket || socket.destroyed) return socket;
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options);
}
