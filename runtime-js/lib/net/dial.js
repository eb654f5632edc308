// `socket.connect`: checks the options and finds the addresses to try.

import { withTrigger } from 'native:async_context';
import { requireBuiltin } from 'native:loader';
import { StreamHandle } from 'native:net';
import { activeChannels } from '../diagnostics_channel/active.js';
import { codedError, invalidArgType, missingArgs } from '../internal/errors.js';
import { validateBoolean, validateFunction, validateNumber, validateString } from '../internal/validators.js';
import { normalizeArgs, toPort } from './arguments.js';
import { connectToAddress, connectToFirst, connectToPath, isCurrent } from './attempt.js';
import {
  checkAttemptTimeout,
  getDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout,
} from './defaults.js';
import { invalidIPAddress } from './errors.js';
import { adopt } from './handle.js';
import { isIP } from './ip.js';

function portOf({ port }) {
  if (port === undefined) return 0;
  if (typeof port !== 'number' && typeof port !== 'string') {
    throw invalidArgType('options.port', ['number', 'string'], port);
  }
  return toPort(port);
}

/** The checked options of a TCP connection. */
function readTarget(options) {
  const { localAddress, localPort, autoSelectFamily, autoSelectFamilyAttemptTimeout, lookup } = options;
  const host = options.host || 'localhost';
  validateString(host, 'options.host');
  if (localAddress && !isIP(localAddress)) throw invalidIPAddress(localAddress);
  if (localPort) validateNumber(localPort, 'options.localPort');
  const port = portOf(options);
  const mayRace = autoSelectFamily ?? getDefaultAutoSelectFamily();
  validateBoolean(mayRace, 'options.autoSelectFamily');
  const attemptTimeout = checkAttemptTimeout(
    autoSelectFamilyAttemptTimeout ?? getDefaultAutoSelectFamilyAttemptTimeout(),
    'options.autoSelectFamilyAttemptTimeout',
  );
  if (lookup !== undefined && lookup !== null && !isIP(host)) validateFunction(lookup, 'options.lookup');
  return { host, port, localAddress, localPort, mayRace, attemptTimeout };
}

/** Why a result of `lookup` cannot be used, if it cannot. */
function faultOf({ address, family }, { host, port }) {
  if (typeof address !== 'string' || !isIP(address)) return invalidIPAddress(address);
  if (family === 4 || family === 6) return undefined;
  const message = `Invalid address family: ${family} ${host}:${port}`;
  return codedError(RangeError, 'ERR_INVALID_ADDRESS_FAMILY', message, { host, port });
}

/** Drops repeats, and takes the two families in turn, starting with that of the first address. */
function interleave(found) {
  const distinct = [...new Map(found.map((entry) => [entry.address, entry])).values()];
  const preferred = distinct.filter(({ family }) => family === found[0].family);
  const others = distinct.filter(({ family }) => family !== found[0].family);
  return preferred.flatMap((entry) => [entry, ...others.splice(0, 1)]).concat(others);
}

function lookUp(job, options) {
  const { socket, host } = job;
  const dns = requireBuiltin('dns');
  const hasFamily = [4, 6, 'IPv4', 'IPv6'].includes(options.family);
  const query = { family: options.family, hints: options.hints || (hasFamily ? 0 : dns.ADDRCONFIG) };
  if (job.mayRace && !hasFamily && !job.localAddress) query.all = true;
  // A custom lookup may answer at once, before the caller has had the chance to listen for errors.
  const fail = (error) => process.nextTick(() => socket.destroy(error));

  socket._host = host;
  (options.lookup ?? dns.lookup)(host, query, (error, result, family) => {
    const found = query.all && Array.isArray(result) && !error ? result : [{ address: result, family }];
    for (const entry of found) {
      if (isCurrent(job)) socket.emit('lookup', error, entry.address, entry.family, host);
    }
    if (!isCurrent(job)) return;
    const usable = error ? [] : interleave(found.filter((entry) => !faultOf(entry, job)));
    if (usable.length === 0) fail(error || faultOf(found[0] ?? {}, job));
    else if (usable.length === 1) connectToAddress(job, usable[0]);
    else connectToFirst(job, usable);
  });
}

export function dial(socket, args) {
  const [options, onConnect] = normalizeArgs(args);
  const { path } = options;
  activeChannels.get('net.client.socket')?.publish({ socket });
  if (options.port === undefined && (path === undefined || path === null)) {
    throw missingArgs(['options', 'port', 'path']);
  }
  if (path) validateString(path, 'options.path');
  const target = path ? { path } : readTarget(options);

  if (socket.destroyed) {
    socket._undestroy();
    socket._peername = undefined;
  }
  if (!socket._handle) adopt(socket, new StreamHandle(path ? 'pipe' : 'tcp'));
  if (onConnect) socket.once('connect', onConnect);
  socket.connecting = true;

  const job = { socket, handle: socket._handle, ...target };
  const family = path ? 0 : isIP(job.host);
  withTrigger(job.handle.getAsyncId?.(), () => {
    if (path) connectToPath(job);
    else if (family === 0) lookUp(job, options);
    else process.nextTick(() => isCurrent(job) && connectToAddress(job, { address: job.host, family }));
  });
}
