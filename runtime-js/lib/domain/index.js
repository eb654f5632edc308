// `node:domain`. The stack of entered domains travels with the async context, so a callback runs in the domain that
// scheduled it.

import { AsyncLocalStorage } from '../async_hooks/local-storage.js';
import EventEmitter from '../events/index.js';

/** Never changed once it is stored; the innermost domain is last. */
const entered = new AsyncLocalStorage({ defaultValue: [] });

const activeDomain = () => entered.getStore().at(-1);
const setDomain = (target, value) =>
  Reflect.defineProperty(target, 'domain', { value, writable: true, configurable: true });

function annotate(error, domain, details) {
  if (Object(error) !== error) return error;
  setDomain(error, domain);
  for (const [name, value] of Object.entries(details)) Reflect.set(error, name, value);
  return error;
}

/** A domain's `'error'` listener runs outside that domain, so that what it throws goes to the next one. */
function emitOutside(domain, error) {
  const stack = entered.getStore();
  entered.enterWith(stack.slice(0, stack.findLastIndex((each) => each !== domain) + 1));
  domain.emit('error', error);
  entered.enterWith(stack);
}

class Domain extends EventEmitter {
  members = [];

  enter() {
    entered.enterWith([...entered.getStore(), this]);
  }

  /** Also leaves the domains that were entered after this one. */
  exit() {
    const index = entered.getStore().lastIndexOf(this);
    if (index !== -1) entered.enterWith(entered.getStore().slice(0, index));
  }

  add(member) {
    if (member.domain === this) return;
    member.domain?.remove(member);
    for (let outer = this; outer; outer = outer.domain) {
      if (outer === member) return;
    }
    setDomain(member, this);
    this.members.push(member);
    // A timer that exists already has its context, so its callback has to enter this domain itself.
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

const catchingDomain = () => entered.getStore().findLast((domain) => domain.listenerCount('error') > 0);

function deliverUncaught(error) {
  const domain = catchingDomain();
  entered.enterWith(entered.getStore().slice(0, entered.getStore().lastIndexOf(domain) + 1));
  try {
    emitOutside(domain, annotate(error, domain, { domainThrown: true }));
  } catch (next) {
    if (catchingDomain()) deliverUncaught(next);
    else if (!process.emit('uncaughtException', next, 'uncaughtException')) throw next;
  }
  entered.enterWith([]);
}

// The monitor is told of an error just before the runtime looks for a capture callback.
process.on('uncaughtExceptionMonitor', () => {
  if (catchingDomain() === undefined) return entered.enterWith([]);
  if (process.hasUncaughtExceptionCaptureCallback()) return;
  process.setUncaughtExceptionCaptureCallback((error) => {
    process.setUncaughtExceptionCaptureCallback(null);
    deliverUncaught(error);
  });
});

const { init } = EventEmitter;
const { emit } = EventEmitter.prototype;

EventEmitter.usingDomains = true;

EventEmitter.init = function initInDomain(options) {
  setDomain(this, this instanceof Domain ? null : (activeDomain() ?? null));
  return init.call(this, options);
};

EventEmitter.prototype.emit = function emitInDomain(...args) {
  const domain = this === process ? undefined : this.domain;
  if (!(domain instanceof Domain)) return emit.apply(this, args);
  if (args[0] !== 'error' || this.listenerCount('error') > 0) return domain.bind(emit).apply(this, args);
  const error = args[1] || Object.assign(new Error('Unhandled error.'), { code: 'ERR_UNHANDLED_ERROR' });
  emitOutside(domain, annotate(error, domain, { domainEmitter: this, domainThrown: false }));
  return false;
};

Object.defineProperty(process, 'domain', {
  get: () => activeDomain() ?? null,
  set() {},
  enumerable: true,
  configurable: true,
});

const create = () => new Domain();

export default {
  Domain,
  create,
  createDomain: create,
  get active() {
    return activeDomain() ?? null;
  },
  get _stack() {
    return entered.getStore();
  },
};
