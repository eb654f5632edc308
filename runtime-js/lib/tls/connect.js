// tls.connect.

import * as binding from 'native:tls';
import { codedError } from '../internal/errors.js';
import { validateFunction, validateNumber, validateString } from '../internal/validators.js';
import { normalizeArgs } from '../net/arguments.js';
import { connectionReset } from '../net/errors.js';
import { isIP } from '../net/ip.js';
import { clientContext } from './client-context.js';
import { settleHandshake } from './handshake.js';
import { checkServerIdentity as standardCheck } from './identity.js';
import tls from './index.js';
import { TLSSocket } from './socket.js';
import { kTls } from './state.js';
import { warnOnce } from './warnings.js';

/** Packages find the options by this description. */
const kConnectOptions = Symbol('connect-options');

/** A mocking library that has lent the socket another's handle says in this way that the handshake is done. */
function onSecure() {
  if (!this._secureEstablished && this._handle && settleHandshake(this)) this[kTls].announce();
}

function verifiesByDefault() {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  warnOnce(
    "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and HTTPS requests insecure by disabling certificate verification.",
  );
  return false;
}

/**
 * A resumed session has only the server's own certificate. So a program's check, which may walk the chain, is
 * spared unless the name is wrong. A session that a pre-shared key began has none, and nothing to check.
 */
function identityFault(socket, name, check) {
  if (check !== standardCheck && !socket.isSessionReused())
    return check(name, socket.getPeerCertificate(true));
  const certificate = socket.getPeerCertificate();
  if (!certificate.raw && socket.isSessionReused()) return undefined;
  return standardCheck(name, certificate) && check(name, socket.getPeerCertificate(true));
}

function verifyServer(socket, options) {
  const { servername, host, socket: plain, checkServerIdentity, minDHSize } = options;
  const [exchange, , size] = binding.ephemeralKey(socket._handle) ?? [];
  if (exchange === 'DH' && size < minDHSize) {
    socket.destroy(codedError(Error, 'ERR_TLS_DH_PARAM_SIZE', `DH parameter size ${size} is less than 2048`));
    return;
  }
  const name = servername || host || plain?._host || 'localhost';
  const fault = socket._handle.verifyError() ?? identityFault(socket, name, checkServerIdentity);
  socket.authorized = !fault;
  if (!fault) return;
  socket.authorizationError = fault.code || fault.message;
  if (socket._rejectUnauthorized) socket.destroy(fault);
}

function readOptions(args) {
  const [target, onSecureConnect] = normalizeArgs(args);
  const extra = args.slice(1, 3).find((argument) => typeof argument === 'object' && argument !== null);
  const defaults = {
    rejectUnauthorized: verifiesByDefault(),
    ciphers: tls.DEFAULT_CIPHERS,
    checkServerIdentity: tls.checkServerIdentity,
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
  const secureContext = options.secureContext || clientContext(options);
  const socket = new TLSSocket(options.socket, {
    ...options,
    secureContext,
    isServer: false,
    server: undefined,
  });
  socket[kConnectOptions] = options;
  socket._releaseControl();
  socket._start();
  socket.on('secure', onSecure);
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
