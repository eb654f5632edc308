// Web Locks, among a runtime and its workers. The queue is in Rust.

import { queryLocks, releaseLock, requestLock } from 'native:worker_threads';
import { DOMException } from '../internal/dom-exception.js';
import { illegalConstructor } from '../internal/errors.js';
import { validateAbortSignal, validateFunction, validateOneOf } from '../internal/validators.js';
import { defineInterface } from '../internal/web-idl/interface.js';

const CREATE = Symbol('create');

class Lock {
  #name;
  #mode;

  constructor(key, name, mode) {
    if (key !== CREATE) throw illegalConstructor();
    this.#name = name;
    this.#mode = mode;
  }

  get name() {
    return this.#name;
  }

  get mode() {
    return this.#mode;
  }
}

function unsupportedUse(name, { mode, ifAvailable, steal, signal }) {
  if (name.startsWith('-')) return 'Lock name may not start with hyphen';
  if (ifAvailable && steal) return 'ifAvailable and steal are mutually exclusive';
  if (steal && mode !== 'exclusive') return `mode: "${mode}" and steal are mutually exclusive`;
  if (signal && (steal || ifAvailable)) return 'signal cannot be used with steal or ifAvailable';
  return undefined;
}

class LockManager {
  constructor(key) {
    if (key !== CREATE) throw illegalConstructor();
  }

  /** Calls `callback` once the lock is held, and holds it until the callback's result settles. */
  async request(given, options, callback = undefined) {
    if (callback === undefined && typeof options === 'function') return this.request(given, {}, options);
    validateFunction(callback, 'callback');
    const name = `${given}`;
    const { mode = 'exclusive', ifAvailable = false, steal = false, signal } = options ?? {};
    validateOneOf(mode, 'options.mode', ['exclusive', 'shared']);
    validateAbortSignal(signal);
    const problem = unsupportedUse(name, { mode, ifAvailable, steal, signal });
    if (problem !== undefined) throw new DOMException(problem, 'NotSupportedError');
    signal?.throwIfAborted();

    const { promise, resolve, reject } = Promise.withResolvers();
    const abort = () => reject(signal.reason);
    const claim = requestLock(name, mode === 'shared', Boolean(ifAvailable), Boolean(steal), (news) => {
      signal?.removeEventListener('abort', abort);
      if (news === 'stolen') reject(new DOMException('The operation was aborted', 'AbortError'));
      else if (!signal?.aborted)
        Promise.try(callback, news === 'granted' ? new Lock(CREATE, name, mode) : null).then(resolve, reject);
    });
    signal?.addEventListener('abort', abort, { once: true });
    try {
      return await promise;
    } finally {
      releaseLock(claim);
    }
  }

  async query() {
    const snapshot = { held: [], pending: [] };
    for (const [name, isShared, threadId, isHeld] of queryLocks()) {
      const mode = isShared ? 'shared' : 'exclusive';
      snapshot[isHeld ? 'held' : 'pending'].push({ name, mode, clientId: `node-${process.pid}-${threadId}` });
    }
    return snapshot;
  }
}

defineInterface(Lock);
defineInterface(LockManager);

export const locks = new LockManager(CREATE);
