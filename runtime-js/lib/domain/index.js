// `node:domain`. A resource remembers the domain that was active when it was made, and its callbacks run there.

import { executionAsyncResource } from 'native:async_context';
import { process } from 'native:process';
import { AsyncHook } from '../async_hooks/hooks.js';
import EventEmitter from '../events/index.js';
import { promiseKeepers, reserveCaptureForDomains, settlingDomains } from '../process/capture.js';
import { onSettled } from '../v8/promise-hooks.js';

/** The domains that have been entered, innermost last. */
const stack = [];
/** By the object of each resource that was made in a domain. */
const homes = new WeakMap();

const setDomain = (target, value) =>
  Reflect.defineProperty(target, 'domain', { value, writable: true, configurable: true });

function annotate(error, domain, details) {
  if (Object(error) !== error) return error;
  setDomain(error, domain);
  for (const [name, value] of Object.entries(details)) Reflect.set(error, name, value);
  return error;
}

/** Leaves `domain` for as long as it is the innermost, since it may have been entered several times. */
function leaveAll(domain) {
  while (stack.at(-1) === domain) domain.exit();
}

function setStack(domains) {
  stack.splice(0, stack.length, ...domains);
  process.domain = stack.at(-1);
}

/** A domain's `'error'` listener runs outside that domain, so that what it throws goes to the next one. */
function emitOutside(domain, error) {
  const [entered, active] = [[...stack], process.domain];
  leaveAll(domain);
  if (stack.length === 0) process.domain = null;
  domain.emit('error', error);
  setStack(entered);
  process.domain = active;
}

const catches = (domain) => domain.listenerCount('error') > 0;

/**
 * Offers an uncaught error to the entered domains, from the innermost out.
 * @returns {boolean} Whether one took it. What the outermost throws ends the program.
 */
function deliver(error) {
  const domain = stack.at(-1);
  annotate(error, domain, { domainThrown: true });
  leaveAll(domain);
  if (stack.length === 0) return catches(domain) && domain.emit('error', error);
  try {
    return domain.emit('error', error);
  } catch (next) {
    if (stack.length === 0) throw next;
    return deliver(next);
  }
}

reserveCaptureForDomains((error) => {
  const isCaught = stack.some(catches);
  if (isCaught) deliver(error);
  stack.length = 0;
  process.domain = null;
  return isCaught;
});

const hook = new AsyncHook({
  init(_id, type, _triggerId, resource) {
    // The object of a pooled socket stands for one resource after another.
    if (!process.domain && !homes.has(resource)) return;
    homes.set(resource, process.domain);
    // A promise of a `vm` context must not lead to an object of the main one.
    if (type !== 'PROMISE' || resource instanceof Promise) setDomain(resource, process.domain);
  },
  before: () => homes.get(executionAsyncResource())?.enter(),
  after: () => homes.get(executionAsyncResource())?.exit(),
});

let isFollowing = false;

/** Hooks slow every promise, so they wait for the first domain. */
function followResources() {
  if (isFollowing) return;
  isFollowing = true;
  hook.enable();
  onSettled((promise) => {
    const home = homes.get(promise);
    const domain = process.domain ?? (promiseKeepers.has(home) ? home : undefined);
    if (domain) settlingDomains.set(promise, domain);
  });
}

class Domain extends EventEmitter {
  members = [];

  constructor() {
    super();
    followResources();
  }

  enter() {
    stack.push(this);
    process.domain = this;
  }

  /** Also leaves the domains that were entered after this one. */
  exit() {
    const index = stack.lastIndexOf(this);
    if (index !== -1) setStack(stack.slice(0, index));
  }

  add(member) {
    if (member.domain === this) return;
    member.domain?.remove(member);
    for (let outer = this; outer; outer = outer.domain) {
      if (outer === member) return;
    }
    setDomain(member, this);
    this.members.push(member);
    // A timer that exists already has its domain or none, so its callback has to enter this domain itself.
    if (typeof member._onTimeout === 'function') member._onTimeout = this.bind(member._onTimeout);
  }

  remove(member) {
    member.domain = null;
    this.members = this.members.filter((each) => each !== member);
  }

  run(fn, ...args) {
    return this.bind(fn).apply(this, args);
  }

  bind(callback) {
    const domain = this;
    function bound(...args) {
      domain.enter();
      // A throw leaves the domain entered, which is how the error finds it.
      const result = Reflect.apply(callback, this, args);
      domain.exit();
      return result;
    }
    setDomain(bound, domain);
    return bound;
  }

  intercept(callback) {
    const domain = this;
    return function intercepted(error, ...results) {
      if (!(error instanceof Error)) return domain.bind(callback).apply(this, results);
      domain.emit('error', annotate(error, domain, { domainBound: callback, domainThrown: false }));
    };
  }
}

const { init } = EventEmitter;
const { emit } = EventEmitter.prototype;

EventEmitter.usingDomains = true;

EventEmitter.init = function initInDomain(options) {
  setDomain(this, this instanceof Domain ? null : (process.domain ?? null));
  return init.call(this, options);
};

EventEmitter.prototype.emit = function emitInDomain(...args) {
  const domain = this === process ? undefined : this.domain;
  if (!(domain instanceof Domain)) return emit.apply(this, args);
  if (args[0] !== 'error') return domain.bind(emit).apply(this, args);
  if (this.listenerCount('error') > 0) return emit.apply(this, args);
  const error = args[1] || Object.assign(new Error('Unhandled error.'), { code: 'ERR_UNHANDLED_ERROR' });
  emitOutside(domain, annotate(error, domain, { domainEmitter: this, domainThrown: false }));
  return false;
};

process.domain = null;

function create() {
  return new Domain();
}

export default {
  Domain,
  create,
  createDomain: create,
  get active() {
    return process.domain;
  },
  _stack: stack,
};
