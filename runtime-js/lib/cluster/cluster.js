// The `cluster` object, and what the primary and its workers have in common.

import EventEmitter from '../events/index.js';

export const SCHED_NONE = 1;
export const SCHED_RR = 2;

export function Worker(options) {
  if (!(this instanceof Worker)) return new Worker(options);
  EventEmitter.call(this);
  const { state, id, process: child } = options ?? {};
  this.exitedAfterDisconnect = undefined;
  this.state = state || 'none';
  this.id = id | 0;
  if (!child) return;
  this.process = child;
  child.on('error', (error) => this.emit('error', error));
  child.on('message', (message, handle) => this.emit('message', message, handle));
}

Object.setPrototypeOf(Worker.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Worker, EventEmitter);

// `disconnect` and `destroy` differ between the two sides, which each add their own.
Object.assign(Worker.prototype, {
  kill(signal) {
    this.destroy(signal);
  },

  send(...args) {
    return this.process.send(...args);
  },

  isDead() {
    return (this.process.exitCode ?? this.process.signalCode ?? null) !== null;
  },

  isConnected() {
    return this.process.connected;
  },
});

export const cluster = Object.assign(new EventEmitter(), {
  isWorker: false,
  isMaster: true,
  isPrimary: true,
  Worker,
});
