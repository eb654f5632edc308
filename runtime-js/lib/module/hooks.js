// module.registerHooks and module.register. While any hook is registered, the loader asks this file.

import { importHooks, installHooks } from 'native:module';
import { Buffer } from '../buffer/buffer.js';
import { validateFunction } from '../internal/validators.js';
import { chainOf } from './hook-chain.js';

const syncHooks = new Set();
const asyncHooks = [];
/** Settles when every `register` so far has loaded its module. */
let registered = Promise.resolve();
let hasAsyncHooks = false;

function withTextSource(result) {
  const { source } = result;
  if (source == null || typeof source === 'string' || result.format === 'wasm') return result;
  const bytes = ArrayBuffer.isView(source)
    ? Buffer.from(source.buffer, source.byteOffset, source.byteLength)
    : Buffer.from(source);
  return { ...result, source: bytes.toString() };
}

/** The loader's view. `byDefault` is its own way to do the step. */
const dispatcher = {
  run(step, subject, context, byDefault) {
    return withTextSource(chainOf([...syncHooks], step, byDefault, false)(subject, context));
  },

  /** As `run`, for `import`. The result is a promise once `register` has been called. */
  runForImport(step, subject, context, byDefault) {
    const last = (...args) => dispatcher.run(step, ...args, byDefault);
    if (!hasAsyncHooks) return last(subject, context);
    return registered.then(async () => {
      const chain = chainOf(asyncHooks, step, async (...args) => last(...args), true);
      return withTextSource(await chain(subject, context));
    });
  },
};

const updateLoader = () => installHooks(dispatcher, syncHooks.size > 0, hasAsyncHooks);

/** Adds hooks that `require` and `import` both call. */
export function registerHooks({ resolve, load }) {
  if (resolve !== undefined) validateFunction(resolve, 'hooks.resolve');
  if (load !== undefined) validateFunction(load, 'hooks.load');
  const hooks = Object.freeze({
    resolve,
    load,
    deregister() {
      syncHooks.delete(hooks);
      updateLoader();
    },
  });
  syncHooks.add(hooks);
  updateLoader();
  return hooks;
}

/** Adds the hooks that the module `specifier` exports. They run on this thread, and later imports wait for them. */
export function register(specifier, parentURL, options) {
  if (typeof parentURL === 'object' && parentURL !== null && !('href' in parentURL)) {
    return register(specifier, parentURL.parentURL, parentURL);
  }
  hasAsyncHooks = true;
  updateLoader();
  const loading = importHooks(`${specifier}`, `${parentURL ?? 'data:'}`);
  const data = structuredClone(options?.data, { transfer: options?.transferList });
  registered = Promise.all([loading, registered]).then(async ([{ initialize, resolve, load }]) => {
    await initialize?.(data);
    asyncHooks.push({ resolve, load });
  });
}
