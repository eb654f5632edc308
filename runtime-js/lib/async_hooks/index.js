import { load } from 'native:loader';
import { codedError, notImplemented } from '../internal/errors.js';
import { AsyncLocalStorage } from './local-storage.js';
import { AsyncResource, scope, TOP_SCOPE } from './resource.js';

/** Packages make a hook as they load and enable it only when asked to, so only enabling throws. */
function createHook(callbacks) {
  for (const name of ['init', 'before', 'after', 'destroy', 'promiseResolve']) {
    if (callbacks[name] !== undefined && typeof callbacks[name] !== 'function') {
      throw codedError(TypeError, 'ERR_ASYNC_CALLBACK', `hook.${name} must be a function`);
    }
  }
  return {
    enable() {
      throw notImplemented('async_hooks.createHook');
    },
    disable() {
      return this;
    },
  };
}

/** Only an `AsyncResource` has a scope of its own, so what is keyed by any other would mix callbacks up. */
function scopeFor(caller) {
  if (scope === TOP_SCOPE && load('perf_hooks/utilization.js').hasLoopStarted()) {
    load('internal/no-effect.js').warnNoEffect(
      `async_hooks.${caller}() in a callback`,
      'it answers as at the top level, outside an AsyncResource. Use AsyncLocalStorage',
    );
  }
  return scope;
}

export default {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncId: () => scopeFor('executionAsyncId').asyncId,
  triggerAsyncId: () => scopeFor('triggerAsyncId').triggerAsyncId,
  executionAsyncResource: () => scopeFor('executionAsyncResource').resource,
};
