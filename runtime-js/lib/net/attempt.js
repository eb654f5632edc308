// Connecting to a path, to one address, or to the first of several that answers.
// A `job` is one call of `socket.connect`: the socket, its handle and the checked options.

import { startEntry } from '../perf_hooks/node-entries.js';
import { endpointError, ipBlocked, orRefusal } from './errors.js';
import { applyOptions } from './socket-options.js';

const ETIMEDOUT = -110;

/** False once the socket has been destroyed, even if it is connecting anew. */
export const isCurrent = ({ socket, handle }) => socket.connecting && socket._handle === handle;

function succeed({ socket }) {
  socket.connecting = false;
  applyOptions(socket);
  socket.emit('connect');
  socket.emit('ready');
  if (!socket.isPaused()) socket.read(0);
}

/** Starts to connect, and returns the error if that fails at once. Otherwise `settle(error?)` follows. */
function begin(job, { address, family }, settle) {
  const { socket, handle, port, localAddress, localPort } = job;
  if (socket.blockList?.check(address, `ipv${family}`)) return ipBlocked(address);
  if (localAddress || localPort) {
    const from = localAddress || (family === 4 ? '0.0.0.0' : '::');
    const status = handle.bind(from, localPort || 0);
    if (status < 0) return endpointError(status, 'bind', from, localPort);
  }
  socket.emit('connectionAttempt', address, port, family);
  if (!isCurrent(job)) return undefined;

  const finishEntry = startEntry('net', 'connect');
  const oncomplete = (result) => {
    if (!isCurrent(job)) return;
    if (result === 0) {
      settle();
      finishEntry?.({ host: address, port });
      return;
    }
    const local = localAddress && localPort ? ` - Local (${localAddress}:${localPort})` : '';
    const error = endpointError(result, 'connect', address, port, local);
    if (local) Object.assign(error, { localAddress, localPort });
    socket.emit('connectionAttemptFailed', address, port, family, error);
    settle(error);
  };
  const status = handle.connect({ oncomplete }, address, port);
  if (!status) return undefined;
  const error = endpointError(
    status,
    'connect',
    address,
    port,
    ` - Local (${socket.localAddress}:${socket.localPort})`,
  );
  socket.emit('connectionAttemptFailed', address, port, family, error);
  return error;
}

export function connectToPath(job) {
  const { socket, handle, path } = job;
  const settle = (status) => {
    if (status < 0) socket.destroy(endpointError(status, 'connect', path));
    else succeed(job);
  };
  const refusal = orRefusal(() => {
    const status = handle.connect({ oncomplete: (result) => isCurrent(job) && settle(result) }, path);
    if (status < 0) settle(status);
  });
  if (refusal) socket.destroy(refusal);
}

export function connectToAddress(job, candidate) {
  const settle = (error) => (error ? job.socket.destroy(error) : succeed(job));
  const error = orRefusal(() => begin(job, candidate, settle));
  if (error) settle(error);
}

/** Tries `candidates` in order. Each but the last has `job.attemptTimeout` to answer. */
export function connectToFirst(job, candidates) {
  const { socket, handle, port } = job;
  const errors = [];
  let timer;
  socket.autoSelectFamilyAttemptedAddresses = [];

  function settle(error) {
    clearTimeout(timer);
    if (!isCurrent(job)) return;
    if (!error) {
      succeed(job);
    } else if (errors.push(error) < candidates.length) {
      handle.abandonAttempt();
      tryNext();
    } else {
      socket.destroy(Object.assign(new AggregateError(errors), { code: errors[0].code }));
    }
  }

  function giveUp({ address, family }) {
    if (!isCurrent(job)) return;
    socket.emit('connectionAttemptTimeout', address, port, family);
    settle(endpointError(ETIMEDOUT, 'connect', address, port));
  }

  function tryNext() {
    const candidate = candidates[errors.length];
    socket.autoSelectFamilyAttemptedAddresses.push(`${candidate.address}:${port}`);
    const error = orRefusal(() => begin(job, candidate, settle));
    if (error) {
      settle(error);
    } else if (errors.length < candidates.length - 1) {
      // After a long task the answer may be waiting already, so the loop polls once more first.
      const failed = errors.length;
      const expire = () => setImmediate(() => errors.length === failed && giveUp(candidate));
      timer = setTimeout(expire, job.attemptTimeout).unref();
    }
  }

  tryNext();
}
