// Starts the thread on which the hooks of `module.register` run, and sends it requests.

import { load } from 'native:loader';
import * as native from 'native:worker_threads';
import { codedError } from '../internal/errors.js';
import { environmentData } from '../worker_threads/this-thread.js';
import { readWorkerOptions } from '../worker_threads/worker-options.js';

/** A thread that runs out of memory sends no last message, so a blocked caller looks this often. */
const LIVENESS_INTERVAL_MS = 100;

/** Counts the thread's messages, so that a blocked caller can wait for the next. */
const signal = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

/** By the id of each open request, what takes its answer. */
const takers = new Map();
/** Those that keep the loop alive. A request whose hook has stalled does not. */
const awaited = new Set();
let lastId = 0;
let thread;
let port;

const revive = (thrown) => load('worker_threads/thrown.js').reviveThrown(thrown);

const threadEnded = () => codedError(Error, 'ERR_WORKER_NOT_RUNNING', 'The thread of module hooks has ended');

function receive(message) {
  // The end of that thread is the end of this one.
  if ('exitCode' in message) {
    if (message.thrown !== undefined) throw revive(message.thrown);
    process.exit(message.exitCode);
  }
  const take = takers.get(message.id);
  if (!message.isStalled) takers.delete(message.id);
  awaited.delete(message.id);
  native.setPortRef(port, awaited.size > 0);
  take?.(message);
}

function onReport(type, code, message) {
  if (type === 'failure') throw codedError(Error, code, message);
}

export function startHooksThread() {
  const settings = { ...readWorkerOptions('', { eval: true, trackUnmanagedFds: false }), kind: 'hooks' };
  const [ownEnd, otherEnd] = native.createChannel();
  const { resourceLimits } = settings;
  const data = { workerData: null, environmentData, resourceLimits, hooksSignal: signal };
  thread = native.startThread(settings, data, [], otherEnd, onReport);
  native.setThreadRef(thread, false);
  port = native.openPort(ownEnd, (type, message) => type === 'message' && receive(message));
  native.setPortReceiving(port, true);
  return { ask, askAndBlock, register };
}

function send(step, args, transferList, take) {
  const id = ++lastId;
  native.postOnPort(port, { id, step, args }, transferList);
  takers.set(id, take);
  return id;
}

function sendAndBlock(step, args, transferList) {
  let answer;
  send(step, args, transferList, (message) => {
    answer = message;
  });
  while (answer === undefined) {
    const [count, hasEnded] = [Atomics.load(signal, 0), native.hasThreadEnded(thread)];
    const taken = native.takeFromPort(port);
    if (taken) receive(taken.message);
    else if (hasEnded) throw threadEnded();
    else Atomics.wait(signal, 0, count, LIVENESS_INTERVAL_MS);
  }
  if (answer.isStalled)
    throw codedError(Error, 'ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED', 'Async loader request never settled');
  if ('thrown' in answer) throw revive(answer.thrown);
  return answer.result;
}

/** A synchronous hook may have put anything else in the context. */
const cloneable = ({ conditions, format, importAttributes, parentURL }) => ({
  conditions,
  format,
  importAttributes,
  parentURL,
});

/** A promise of the result of a step. The loop goes on meanwhile, so a hook may ask this thread something. */
function ask(step, subject, context) {
  return new Promise((resolve, reject) => {
    if (native.hasThreadEnded(thread)) throw threadEnded();
    const id = send(step, [subject, context], undefined, (answer) => {
      if ('thrown' in answer) reject(revive(answer.thrown));
      else if (!answer.isStalled) resolve(answer.result);
    });
    awaited.add(id);
    native.setPortRef(port, true);
  });
}

const askAndBlock = (step, subject, context) => sendAndBlock(step, [subject, cloneable(context)]);

function register(specifier, parentURL, data, transferList) {
  const moved = load('worker_threads/transfer-list.js').transferListOf(transferList);
  sendAndBlock('register', [specifier, parentURL, data], moved);
}
