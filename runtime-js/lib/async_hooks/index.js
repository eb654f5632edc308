import { executionAsyncId, executionAsyncResource, triggerAsyncId } from 'native:async_context';
import { load } from 'native:loader';
import { defineLazyExports } from '../internal/lazy.js';
import { AsyncLocalStorage } from './local-storage.js';
import { AsyncResource } from './resource.js';

const asyncHooks = {
  AsyncLocalStorage,
  createHook: function (callbacks) {
    return new (load('async_hooks/hooks.js').AsyncHook)(callbacks);
  },
  executionAsyncId,
  triggerAsyncId,
  executionAsyncResource,
  AsyncResource,
};
defineLazyExports(asyncHooks, 'async_hooks/providers.js', ['asyncWrapProviders']);

export default asyncHooks;
