import { codedError, notImplemented } from '../internal/errors.js';
import { AsyncLocalStorage } from './local-storage.js';
import { AsyncResource, scope } from './resource.js';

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

export default {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncId: () => scope.asyncId,
  triggerAsyncId: () => scope.triggerAsyncId,
  executionAsyncResource: () => scope.resource,
};
