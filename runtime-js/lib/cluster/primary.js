// The primary's side of a cluster: starting workers, and lending them addresses.

import { load, requireBuiltin } from 'native:loader';
import { cluster, SCHED_NONE, SCHED_RR, Worker } from './cluster.js';
import { Link } from './link.js';

/** For each worker: `{ worker, link }`. */
const members = new WeakMap();
/** By what was asked for. */
const shares = new Map();
let onLastGone = [];
let lastId = 0;
/** Fixed by the first `setupPrimary` or `fork`. */
let policy;

function setupPrimary(options) {
  const defaults = {
    args: process.argv.slice(2),
    exec: process.argv[1],
    execArgv: process.execArgv,
    silent: false,
  };
  const settings = { ...defaults, ...cluster.settings, ...options };
  cluster.settings = settings;
  policy ??= cluster.schedulingPolicy;
  if (policy !== SCHED_NONE && policy !== SCHED_RR)
    throw new Error(`Bad cluster.schedulingPolicy: ${policy}`);
  process.nextTick(() => cluster.emit('setup', settings));
}

function leaveShare(member, key) {
  if (shares.get(key)?.leave(member)) shares.delete(key);
}

function leaveAllShares(member) {
  for (const key of [...shares.keys()]) leaveShare(member, key);
}

function forget(member) {
  leaveAllShares(member);
  delete cluster.workers[member.worker.id];
  if (Object.keys(cluster.workers).length > 0) return;
  const callbacks = onLastGone;
  onLastGone = [];
  for (const callback of callbacks) callback();
}

/** A path in a Unix socket's address is short, so the nearer spelling is used. */
function shortest(path) {
  const relative = requireBuiltin('path').relative('.', path);
  return path.startsWith('/') && relative.length < path.length ? relative : path;
}

function lendAddress(member, query) {
  if (member.worker.exitedAfterDisconnect) return;
  const { isUdp, RoundRobin, SharedSocket } = load('cluster/shares.js');
  const { address, port, addressType, fd, index } = query;
  // Each worker's first server on port 0 gets one port, and its second another.
  let key = [address, port, addressType, fd, port === 0 ? index : ''].join(':');
  // A worker that asks twice for one address competes with itself, as it would with no cluster.
  if (shares.get(key)?.has(member)) key += `:${member.worker.id}:${query.seq}`;
  const Share = policy === SCHED_RR && !isUdp(query) ? RoundRobin : SharedSocket;
  const share =
    shares.get(key) ??
    new Share(key, { ...query, address: addressType === -1 ? shortest(address) : address });
  // The first worker's TLS ticket keys go to all.
  share.data ??= query.data;
  share.join(member, (errno, reply, handle) => {
    if (errno === 0) shares.set(key, share);
    member.link.reply(query, { errno, key, data: share.data, ...reply }, handle);
  });
}

function announce(worker, event, ...args) {
  worker.emit(event, ...args);
  cluster.emit(event, worker, ...args);
}

function enrol(worker) {
  const member = { worker };
  member.link = new Link(worker.process, {
    online() {
      worker.state = 'online';
      announce(worker, 'online');
    },
    queryServer: (query) => lendAddress(member, query),
    listening({ addressType, address, port, fd }) {
      worker.state = 'listening';
      announce(worker, 'listening', { addressType, address, port, fd });
    },
    close: ({ key }) => leaveShare(member, key),
    exitedAfterDisconnect(request) {
      worker.exitedAfterDisconnect = true;
      member.link.reply(request);
    },
  });
  members.set(worker, member);

  worker.on('message', (message, handle) => cluster.emit('message', worker, message, handle));
  const reach = (state, event, isGone, args) => {
    if (isGone) forget(member);
    worker.exitedAfterDisconnect = Boolean(worker.exitedAfterDisconnect);
    worker.state = state;
    announce(worker, event, ...args);
  };
  worker.process.once('exit', (...args) => reach('dead', 'exit', !worker.isConnected(), args));
  worker.process.once('disconnect', () => {
    leaveAllShares(member);
    reach('disconnected', 'disconnect', worker.isDead(), []);
  });
}

const FIRST_FREE_PORT = 1024;
const LAST_PORT = 65535;

/** A worker that listens for a debugger needs a port of its own: by default, the next one after the primary's. */
function inspectorFlags(id, env) {
  const { execArgv, inspectPort } = cluster.settings;
  if (!/--inspect\b/.test(`${execArgv ?? process.execArgv} ${env.NODE_OPTIONS}`)) return [];
  const next = process.debugPort + id;
  const given = typeof inspectPort === 'function' ? inspectPort() : inspectPort;
  const port = given ?? (next > LAST_PORT ? next - LAST_PORT - 1 + FIRST_FREE_PORT : next);
  return [`--inspect-port=${load('net/arguments.js').toPort(port)}`];
}

function fork(env) {
  cluster.setupPrimary();
  const id = ++lastId;
  const { exec, args, cwd, serialization, silent, windowsHide, execArgv, stdio, uid, gid } = cluster.settings;
  const options = { cwd, serialization, silent, windowsHide, execArgv, stdio, uid, gid };
  options.env = { ...process.env, ...env, NODE_UNIQUE_ID: `${id}` };
  options.execArgv = [...(execArgv ?? process.execArgv), ...inspectorFlags(id, options.env)];
  const worker = new Worker({ id, process: requireBuiltin('child_process').fork(exec, args, options) });
  enrol(worker);
  cluster.workers[id] = worker;
  process.nextTick(() => cluster.emit('fork', worker));
  return worker;
}

function disconnect(callback) {
  const workers = Object.values(cluster.workers);
  for (const worker of workers) if (worker.isConnected()) worker.disconnect();
  if (typeof callback !== 'function') return;
  if (workers.length === 0) process.nextTick(callback);
  else onLastGone.push(callback);
}

export function becomePrimary() {
  const schedulingPolicy = process.env.NODE_CLUSTER_SCHED_POLICY === 'none' ? SCHED_NONE : SCHED_RR;
  const state = { workers: {}, settings: {}, SCHED_NONE, SCHED_RR, schedulingPolicy };
  Object.assign(cluster, state, { setupPrimary, setupMaster: setupPrimary, fork, disconnect });
  Object.assign(Worker.prototype, {
    disconnect() {
      const member = members.get(this);
      this.exitedAfterDisconnect = true;
      member.link.send({ act: 'disconnect' });
      forget(member);
      return this;
    },

    destroy(signal) {
      this.process.kill(signal || 'SIGTERM');
    },
  });
}
