// Web Locks, among a runtime and its workers. The queue is in Rust.

import { queryLocks, releaseLock, requestLock, threadIdentity } from 'native:worker_threads';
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
    const stolen = () => reject(new DOMException('The operation was aborted', 'AbortError'));
    // The lock may have been stolen already, with the news still on its way.
    const finish = (news, settle) => (outcome) => {
      if (releaseLock(claim) || news !== 'granted') settle(outcome);
      else stolen();
    };
    // As JSON, a name with a lone surrogate reaches Rust whole.
    const claim = requestLock(
      JSON.stringify(name),
      mode === 'shared',
      Boolean(ifAvailable),
      Boolean(steal),
      (news) => {
        signal?.removeEventListener('abort', abort);
        if (news === 'stolen') stolen();
        else if (!signal?.aborted) {
          const lock = news === 'granted' ? new Lock(CREATE, name, mode) : null;
          Promise.try(callback, lock).then(finish(news, resolve), finish(news, reject));
        }
      },
    );
    signal?.addEventListener('abort', abort, { once: true });
    try {
      return await promise;
    } finally {
      releaseLock(claim);
    }
  }

  /** As on Node, it shows this thread's claims alone. */
  async query() {
    const snapshot = { held: [], pending: [] };
    for (const [name, isShared, threadId, isHeld] of queryLocks()) {
      if (threadId !== threadIdentity()[0]) continue;
      const mode = isShared ? 'shared' : 'exclusive';
      snapshot[isHeld ? 'held' : 'pending'].push({
        name: JSON.parse(name),
        mode,
        clientId: `node-${process.pid}-${threadId}`,
      });
    }
    return snapshot;
  }
}

defineInterface(Lock);
defineInterface(LockManager);

export const locks = new LockManager(CREATE);
