// http.Agent: a pool of sockets, and a queue of requests, for each origin.

import { runtimeOptions } from 'native:options';
import { load } from 'native:loader';
import EventEmitter from '../../events/index.js';
import { defineLazy } from '../../internal/lazy.js';
import { validateNumber, validateOneOf, validateString } from '../../internal/validators.js';
import { connect } from '../../net/connect.js';
import { isIP } from '../../net/ip.js';
import { debug } from '../debug.js';
import { kProxy } from '../symbols.js';

/** The options of a request that waits in a queue. */
const kOptions = Symbol('options');
/** The `AsyncResource` of a request that waits in a queue, which brings back its context. */
const kWait = Symbol('wait');

/** `callback`, but only its first call counts. */
export function once(callback) {
  let isDone = false;
  return (error, value) => {
    if (isDone) return;
    isDone = true;
    callback(error, value);
  };
}

export function Agent(given) {
  if (!(this instanceof Agent)) return new Agent(given);
  EventEmitter.call(this);
  const options = { __proto__: null, ...given };
  if (options.noDelay === undefined) options.noDelay = true;
  // A request's path must not reach `net.connect`, for which it names a Unix socket.
  options.path = null;
  this.options = options;
  this.defaultPort = options.defaultPort || 80;
  this.protocol = options.protocol || 'http:';
  this.requests = Object.create(null);
  this.sockets = Object.create(null);
  this.freeSockets = Object.create(null);
  this.keepAlive = options.keepAlive || false;
  this.keepAliveMsecs = options.keepAliveMsecs || 1000;
  this.maxSockets = options.maxSockets || Agent.defaultMaxSockets;
  this.maxFreeSockets = options.maxFreeSockets || 256;
  this.scheduling = options.scheduling || 'lifo';
  validateOneOf(this.scheduling, 'scheduling', ['fifo', 'lifo']);
  if (options.maxTotalSockets !== undefined) validateNumber(options.maxTotalSockets, 'maxTotalSockets', 1);
  this.maxTotalSockets = options.maxTotalSockets ?? Number.POSITIVE_INFINITY;
  this.totalSocketCount = 0;
  const margin = options.agentKeepAliveTimeoutBuffer;
  this.agentKeepAliveTimeoutBuffer = Number.isFinite(margin) && margin >= 0 ? margin : 1000;
  if (options.proxyEnv) this[kProxy] = load('http/client/proxy.js').routeFor(options.proxyEnv, this.protocol);
  this.on('free', onSocketFree);
}

Object.setPrototypeOf(Agent.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Agent, EventEmitter);
Agent.defaultMaxSockets = Number.POSITIVE_INFINITY;

// A table has a key only while its list has members.
function addTo(table, name, member) {
  table[name] ??= [];
  table[name].push(member);
}

function removeFrom(table, name, member) {
  const list = table[name];
  const index = list ? list.indexOf(member) : -1;
  if (index >= 0) list.splice(index, 1);
  if (list?.length === 0) delete table[name];
}

const countIn = (table, name) => table[name]?.length ?? 0;

/** The name for SNI: the host that the request asks for, without its port, unless that is an address. */
function serverNameOf(request, options) {
  const header = request.getHeader('host');
  if (header) validateString(header, 'options.headers.host');
  const name = header ? (/^\[(.*)\]/.exec(header)?.[1] ?? header.split(':', 1)[0]) : options.host;
  return isIP(name) ? '' : name;
}

function connectionOptions(agent, request, given) {
  const options = { __proto__: null, ...given, ...agent.options };
  if (options.socketPath) options.path = options.socketPath;
  if (!options.servername && options.servername !== '') options.servername = serverNameOf(request, options);
  return options;
}

function assign(agent, request, socket) {
  request.onSocket(socket);
  const { timeout } = request;
  if (timeout !== undefined && timeout !== (agent.options.timeout || 0)) socket.setTimeout(timeout);
}

/** From now on the socket's events belong to the request, as far as async hooks can tell. */
function reassign(agent, request, socket) {
  socket._handle?.asyncReset?.();
  assign(agent, request, socket);
}

/** Packages that extend the agent put requests in its queues themselves, with no resource. */
function asQueued(request, action) {
  if (request[kWait]) request[kWait].runInAsyncScope(action);
  else action();
}

function closeIdleSocket() {
  this.destroy();
  this.emit('agentRemove');
}

/** The listener for 'free': `socket` goes to the next request in the queue, or to the pool. */
function onSocketFree(socket, options) {
  if (!socket.writable) {
    socket.destroy();
    return;
  }
  const name = this.getName(options);
  const next = this.requests[name]?.shift();
  if (countIn(this.requests, name) === 0) delete this.requests[name];
  if (next) {
    asQueued(next, () => reassign(this, next, socket));
    next[kWait]?.emitDestroy();
    next[kWait] = undefined;
    return;
  }
  const idle = countIn(this.freeSockets, name);
  const hasRoom =
    this.totalSocketCount <= this.maxTotalSockets &&
    idle < this.maxFreeSockets &&
    idle + countIn(this.sockets, name) <= this.maxSockets;
  if (!socket._httpMessage?.shouldKeepAlive || !this.keepAlive || !hasRoom || !this.keepSocketAlive(socket)) {
    socket.destroy();
    return;
  }
  socket._httpMessage = null;
  socket.once('error', closeIdleSocket);
  addTo(this.freeSockets, name, socket);
  this.removeSocket(socket, options);
}

function track(agent, socket, options) {
  const name = agent.getName(options);
  const leave = () => {
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  };
  const listeners = {
    free: () => agent.emit('free', socket, options),
    close: leave,
    timeout() {
      if (agent.freeSockets[name]?.includes(socket)) socket.destroy();
    },
    agentRemove() {
      for (const event in listeners) socket.removeListener(event, listeners[event]);
      leave();
    },
  };
  addTo(agent.sockets, name, socket);
  agent.totalSocketCount++;
  for (const event in listeners) socket.on(event, listeners[event]);
}

function takeFreeSocket(agent, name) {
  const pool = agent.freeSockets[name];
  let socket;
  while (!socket && pool?.length > 0) {
    const candidate = agent.scheduling === 'fifo' ? pool.shift() : pool.pop();
    if (!candidate.destroyed) socket = candidate;
  }
  if (pool?.length === 0) delete agent.freeSockets[name];
  return socket;
}

/** The request that a new socket should be opened for: one of this origin, or of one that has no socket. */
function nextInLine(agent, name) {
  const waiting = agent.requests[name]
    ? name
    : Object.keys(agent.requests).find((other) => countIn(agent.sockets, other) === 0);
  return agent.requests[waiting]?.[0];
}

function openSocketForQueue(agent, request, options) {
  asQueued(request, () => {
    agent.createSocket(request, options, (error, socket) => {
      if (!error) {
        socket.emit('free');
        return;
      }
      removeFrom(agent.requests, agent.getName(options), request);
      request.onSocket(undefined, error);
    });
  });
}

Object.assign(Agent.prototype, {
  createConnection(...args) {
    const route = this[kProxy];
    return route?.applies(args[0]) ? route.connect(...args) : connect(...args);
  },

  getName(options = {}) {
    const parts = [options.host || 'localhost', options.port || '', options.localAddress || ''];
    if (options.family === 4 || options.family === 6) parts.push(options.family);
    if (options.socketPath) parts.push(options.socketPath);
    return parts.join(':');
  },

  addRequest(request, given, port, localAddress) {
    const options = connectionOptions(
      this,
      request,
      typeof given === 'string' ? { host: given, port, localAddress } : given,
    );
    const name = this.getName(options);
    this.sockets[name] ??= [];
    const socket = takeFreeSocket(this, name);
    if (socket) {
      this.reuseSocket(socket, request);
      reassign(this, request, socket);
      addTo(this.sockets, name, socket);
    } else if (
      countIn(this.sockets, name) < this.maxSockets &&
      this.totalSocketCount < this.maxTotalSockets
    ) {
      this.createSocket(request, options, (error, created) => {
        if (error) request.onSocket(undefined, error);
        else assign(this, request, created);
      });
    } else {
      if (countIn(this.sockets, name) === 0) delete this.sockets[name];
      request[kWait] = new (load('async_hooks/resource.js').AsyncResource)('QueuedRequest');
      request[kOptions] = options;
      addTo(this.requests, name, request);
    }
  },

  createSocket(request, given, callback) {
    const options = connectionOptions(this, request, given);
    const timeout = request.timeout ?? this.options.timeout;
    if (timeout) options.timeout = timeout;
    options._agentKey = this.getName(options);
    options.encoding = null;
    debug?.('opening a socket for %s', options._agentKey);
    if (this.keepAlive) {
      options.keepAlive = this.keepAlive;
      options.keepAliveInitialDelay = this.keepAliveMsecs;
    }
    const onCreated = once((error, socket) => {
      if (!error) track(this, socket, options);
      callback(error ?? null, socket);
    });
    const socket = this.createConnection(options, onCreated);
    if (socket) onCreated(null, socket);
  },

  removeSocket(socket, options) {
    const name = this.getName(options);
    removeFrom(this.sockets, name, socket);
    if (!socket.writable) removeFrom(this.freeSockets, name, socket);
    const next = nextInLine(this, name);
    if (next) openSocketForQueue(this, next, next[kOptions] ?? options);
  },

  keepSocketAlive(socket) {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    let timeout = this.options.timeout || 0;
    const announced = /^timeout=(\d+)/.exec(socket._httpMessage?.res?.headers['keep-alive'])?.[1];
    if (announced) {
      // The socket is dropped a little before the server would drop it, so that no request races with that.
      const safe = announced * 1000 - this.agentKeepAliveTimeoutBuffer;
      if (safe <= 0) return false;
      timeout = Math.min(timeout, safe);
    }
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return true;
  },

  reuseSocket(socket, request) {
    socket.removeListener('error', closeIdleSocket);
    socket.ref?.();
    request.reusedSocket = true;
  },

  destroy() {
    for (const socket of [this.freeSockets, this.sockets].flatMap(Object.values).flat()) socket.destroy();
  },
});

/** The environment from which the default agents take their proxies, if they are to. */
export function defaultProxyEnv() {
  return runtimeOptions.network.useEnvProxy || process.env.NODE_USE_ENV_PROXY === '1'
    ? process.env
    : undefined;
}

export const globalAgentOptions = (proxyEnv) => ({
  keepAlive: true,
  scheduling: 'lifo',
  timeout: 5000,
  proxyEnv,
});

/** What `http.globalAgent` and `https.globalAgent` read and write, and the proxies of `fetch`. */
export const globalAgents = { proxyEnv: defaultProxyEnv() };
defineLazy(globalAgents, 'http', () => new Agent(globalAgentOptions(defaultProxyEnv())));
defineLazy(
  globalAgents,
  'https',
  () => new (load('https/agent.js').Agent)(globalAgentOptions(defaultProxyEnv())),
);
