// `server.listen`: from its many forms of arguments to a handle that listens.

import { withTrigger } from 'native:async_context';
import { requireBuiltin } from 'native:loader';
import { ListenerHandle, noteListening } from 'native:net';
import { activeChannels } from '../diagnostics_channel/active.js';
import { codedError, invalidArgValue } from '../internal/errors.js';
import { kOwner } from '../internal/owner.js';
import { validateAbortSignal } from '../internal/validators.js';
import { closeOnAbort, isPath, normalizeArgs, toPort } from './arguments.js';
import { bindListener, IPV6_ONLY, PATH, REUSE_PORT } from './bind.js';
import { checked, endpointError, listenError, orRefusal } from './errors.js';
import { isIP } from './ip.js';
import { sharing } from './sharing.js';

/** On a server: the latest call of `listen`. A later call, or `close`, cancels the one that is under way. */
export const kListenCall = Symbol('listenCall');
/** On a server: the path of its Unix socket. */
export const kPath = Symbol('path');

const DEFAULT_BACKLOG = 511;
const LINK_LOCAL = /^fe[89ab][\da-f]:/i;

const trace = (event) => activeChannels.get(`tracing:net.server.listen:${event}`);

const isCancelled = (call) => call.server[kListenCall] !== call;

function fail({ server }, error) {
  trace('error')?.publish({ server, error });
  process.nextTick(() => server.emit('error', error));
}

function start(call, handle, query) {
  const { server, options } = call;
  const { address, addressType, port } = query;
  const status = typeof handle === 'number' ? handle : handle.listen(call.backlog);
  if (status < 0) {
    handle.close?.();
    fail(call, listenError(status, address ?? (port === undefined ? null : '::'), port));
    return;
  }
  if (addressType === PATH && (options.readableAll || options.writableAll) && handle.openToAll) {
    const result = handle.openToAll(options.readableAll === true, options.writableAll === true);
    if (result < 0) handle.close();
    checked(result, 'uv_pipe_chmod');
  }
  handle[kOwner] = server;
  handle.onconnection = call.onconnection;
  if (server._unref) handle.unref();
  server._handle = handle;
  const shown = address ?? server.address()?.address;
  server._connectionKey = `${address ? addressType : isIP(shown)}:${shown}:${port}`;
  noteListening();
  trace('asyncEnd')?.publish({ server });
  withTrigger(handle.getAsyncId?.(), process.nextTick, () => server._handle && server.emit('listening'));
}

function acquire(call, query, isExclusive) {
  if (isExclusive || !sharing.request) {
    start(call, bindListener(query), query);
    return;
  }
  sharing.request(call.server, { ...query, backlog: call.backlog }, (status, handle) => {
    if (isCancelled(call)) handle?.close();
    else if (status) call.server.emit('error', endpointError(status, 'bind', query.address, query.port));
    else start(call, handle, query);
  });
}

function listenOnPort(call, port) {
  const { host, ipv6Only, reusePort, exclusive } = call.options;
  const flags = (ipv6Only === true ? IPV6_ONLY : 0) | (reusePort === true ? REUSE_PORT : 0);
  const bindTo = (address, addressType) =>
    acquire(call, { address, port, addressType, fd: undefined, flags }, exclusive || reusePort === true);
  if (!host) {
    bindTo(null, 4);
    return;
  }
  requireBuiltin('dns').lookup(host, { all: true }, (error, found) => {
    if (isCancelled(call)) return;
    if (error) {
      call.server.emit('error', error);
      return;
    }
    // A link-local address cannot be bound without its zone.
    const { address, family } = found.find((entry) => !LINK_LOCAL.test(entry.address)) ?? found[0];
    const refusal = orRefusal(() => bindTo(address, family));
    if (refusal) fail(call, refusal);
  });
}

function listenOnPath(call, path) {
  const { options, server } = call;
  if (path.startsWith('\0') && (options.readableAll || options.writableAll)) {
    const reason = 'can not set readableAll or writableAllt to true when path is abstract unix socket';
    throw invalidArgValue('options', options, reason);
  }
  server[kPath] = path;
  acquire(call, { address: path, port: -1, addressType: PATH, fd: undefined, flags: 0 }, options.exclusive);
}

/** The port that the arguments ask for: 0 for any, and `undefined` when they name none. */
function requestedPort(args, options) {
  const { port } = options;
  if (args.length === 0 || typeof args[0] === 'function') return 0;
  if (port === null || (port === undefined && 'port' in options)) return 0;
  return typeof port === 'number' || typeof port === 'string' ? toPort(port, 'options.port') : undefined;
}

export function listen(server, args, onconnection) {
  const [given, onListening] = normalizeArgs(args);
  if (server._handle) {
    const message = 'Listen method has been called more than once without closing.';
    throw codedError(Error, 'ERR_SERVER_ALREADY_LISTEN', message);
  }
  trace('asyncStart')?.publish({ server, options: given });
  if (onListening) server.once('listening', onListening);

  const options = given._handle ?? given.handle ?? given;
  const backlog =
    options.backlog ||
    args
      .slice(1, 3)
      .map(Number)
      .find((number) => number > 0) ||
    DEFAULT_BACKLOG;
  const call = { server, options, backlog, onconnection };
  server[kListenCall] = call;
  server[kPath] = undefined;
  if (options instanceof ListenerHandle) {
    start(call, options, {});
    return;
  }
  validateAbortSignal(options.signal);
  if (options.signal) closeOnAbort(server, options.signal, () => server.close());
  if (typeof options.fd === 'number' && options.fd >= 0) {
    acquire(
      call,
      { address: null, port: undefined, addressType: null, fd: options.fd, flags: 0 },
      options.exclusive,
    );
    return;
  }

  const port = requestedPort(args, options);
  if (port !== undefined) listenOnPort(call, port);
  else if (options.path && isPath(options.path)) listenOnPath(call, options.path);
  else if ('port' in options || 'path' in options) throw invalidArgValue('options', options);
  else throw invalidArgValue('options', options, 'must have the property "port" or "path"');
}
