// `Worker`: the parent's side of another runtime, on a thread of its own.

import { load } from 'native:loader';
import * as native from 'native:worker_threads';
import { activeChannels } from '../diagnostics_channel/active.js';
import EventEmitter from '../events/index.js';
import { environmentData } from './this-thread.js';
import { readWorkerOptions } from './worker-options.js';

const STDOUT = 1;
const STDERR = 2;

const codedError = (code, message) => load('internal/errors.js').codedError(Error, code, message);

export class Worker extends EventEmitter {
  /** The native halves of the thread and of its port. The thread's is `undefined` once it has exited. */
  #thread;
  #port;
  #identity;
  #isOnline = false;
  #stdin = null;
  #stdinEndpoint;
  /** Streams by descriptor. Output for which there is none goes straight to this thread's own. */
  #outputs = [];

  constructor(filename, options = {}) {
    super();
    const settings = readWorkerOptions(filename, options);
    const { name, resourceLimits } = settings;
    const [ownEnd, workerEnd] = native.createChannel();
    const [stdinWriterEnd, stdinEndpoint] = options.stdin ? native.createChannel() : [];
    const data = { workerData: options.workerData, environmentData, resourceLimits, stdinEndpoint };
    const moved = [...(options.transferList ?? [])];
    this.#thread = native.startThread(settings, data, moved, workerEnd, (...event) => this.#report(...event));
    this.#identity = { threadId: native.threadIdOf(this.#thread), name, resourceLimits };
    this.#stdinEndpoint = stdinWriterEnd;
    this.#port = native.openPort(ownEnd, (type, value) => type !== 'close' && this.emit(type, value));
    if (options.stdout) this.#output(STDOUT, false);
    if (options.stderr) this.#output(STDERR, false);

    // Messages wait in the port while nothing listens.
    const receive = (isListening) => (type) => {
      if (type !== 'message' || this.listenerCount(type) > 0) return;
      native.setPortRef(this.#port, isListening);
      native.setPortReceiving(this.#port, isListening);
    };
    this.on('newListener', receive(true)).on('removeListener', receive(false));

    this.performance = { eventLoopUtilization: (...earlier) => this.#utilization(...earlier) };
    process.nextTick(() => process.emit('worker', this));
    activeChannels.get('worker_threads')?.publish({ worker: this });
  }

  #report(type, first, second) {
    if (type === 'output') {
      this.#outputs[first].push(second);
    } else if (type === 'online') {
      this.#isOnline = true;
      this.emit('online');
    } else if (type === 'error') {
      native.drainPort(this.#port);
      this.emit('error', load('worker_threads/thrown.js').reviveThrown(first));
    } else if (type === 'failure') {
      this.emit('error', codedError(first, second));
    } else {
      this.#exit(first);
    }
  }

  #exit(code) {
    native.drainPort(this.#port);
    native.setPortRef(this.#port, false);
    native.closePort(this.#port);
    const thread = this.#thread;
    this.#thread = undefined;
    for (const stream of this.#outputs) stream?.push(null);
    this.emit('exit', code);
    // Hooks have this object as the worker's resource. On Node it has no answer once the worker is gone.
    thread.hasRef = () => undefined;
    this.removeAllListeners();
  }

  #output(descriptor, isEchoed = true) {
    if (this.#outputs[descriptor] === undefined) {
      const echo = isEchoed ? (descriptor === STDOUT ? process.stdout : process.stderr) : undefined;
      const stream = load('worker_threads/streams.js').createOutputStream(echo);
      this.#outputs[descriptor] = stream;
      if (this.#thread === undefined) stream.push(null);
      else native.captureOutput(this.#thread, descriptor);
    }
    return this.#outputs[descriptor];
  }

  #utilization(first, second) {
    if (!this.#isOnline || this.#thread === undefined) return { idle: 0, active: 0, utilization: 0 };
    const [idleNow, activeNow] = native.loopTimesOf(this.#thread);
    const [later, earlier] = second ? [first, second] : [{ idle: idleNow, active: activeNow }, first];
    const idle = later.idle - (earlier?.idle ?? 0);
    const active = later.active - (earlier?.active ?? 0);
    return { idle, active, utilization: active / (idle + active) };
  }

  /** A promise of what the worker says about itself, even while its script is busy. */
  #ask(question, send = native.askThread) {
    const notRunning = () => codedError('ERR_WORKER_NOT_RUNNING', 'Worker instance not running');
    if (this.#thread === undefined) return Promise.reject(notRunning());
    return new Promise((resolve, reject) => {
      send(this.#thread, question, (answer) => (answer ? resolve(answer) : reject(notRunning())));
    });
  }

  postMessage(value, transferList) {
    if (this.#thread === undefined) return;
    const moved =
      transferList === undefined
        ? undefined
        : load('worker_threads/transfer-list.js').transferListOf(transferList);
    native.postOnPort(this.#port, value, moved);
  }

  terminate(callback) {
    if (typeof callback === 'function') {
      const message = 'Passing a callback to worker.terminate() is deprecated. It returns a Promise instead.';
      load('util/deprecate.js').warnDeprecated(message, 'DEP0132');
      this.once('exit', (code) => callback(null, code));
    }
    if (this.#thread === undefined) return Promise.resolve();
    this.ref();
    native.stopThread(this.#thread);
    return new Promise((resolve) => this.once('exit', resolve));
  }

  async [Symbol.asyncDispose]() {
    await this.terminate();
  }

  #setRef(isReferenced) {
    if (this.#thread === undefined) return;
    native.setThreadRef(this.#thread, isReferenced);
    native.setPortRef(this.#port, isReferenced);
  }

  ref() {
    this.#setRef(true);
  }

  unref() {
    this.#setRef(false);
  }

  get threadId() {
    return this.#thread === undefined ? -1 : this.#identity.threadId;
  }

  get threadName() {
    return this.#thread === undefined ? null : this.#identity.name;
  }

  get resourceLimits() {
    return this.#thread === undefined ? {} : { ...this.#identity.resourceLimits };
  }

  get stdin() {
    if (this.#stdinEndpoint !== undefined) {
      this.#stdin ??= load('worker_threads/streams.js').createInputWriter(this.#stdinEndpoint);
    }
    return this.#stdin;
  }

  get stdout() {
    return this.#output(STDOUT);
  }

  get stderr() {
    return this.#output(STDERR);
  }

  cpuUsage(previous) {
    if (previous) {
      const { validateNumber, validateObject } = load('internal/validators.js');
      validateObject(previous, 'prev');
      validateNumber(previous.user, 'prev.user', 0);
      validateNumber(previous.system, 'prev.system', 0);
    }
    return this.#ask('cpu').then(([user, system]) => ({
      user: user - (previous?.user ?? 0),
      system: system - (previous?.system ?? 0),
    }));
  }

  async getHeapStatistics() {
    // Node has a boolean here, and a number in `v8.getHeapStatistics`.
    return { ...load('v8/heap.js').describeHeap(await this.#ask('heap')), does_zap_garbage: false };
  }

  getHeapSnapshot(options) {
    return load('v8/heap-snapshot.js').snapshotOfWorker(options, (question) => this.#ask(question));
  }

  startCpuProfile() {
    return load('v8/cpu-profile.js').profileWorker((command) => this.#ask(command, native.profileThread));
  }

  startHeapProfile() {
    return load('v8/heap-snapshot.js').profileWorker((question) => this.#ask(question));
  }
}
