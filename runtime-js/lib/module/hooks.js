// module.registerHooks and module.register. While any hook is registered, the loader asks this file.

import { load } from 'native:loader';
import { installHooks, isHooksThread, isHostModule, loadByDefault, resolveByDefault } from 'native:module';
import { runtimeOptions } from 'native:options';
import { invalidReturnValue } from '../internal/errors.js';
import { validateFunction } from '../internal/validators.js';
import { checkProperties, invalidProperty } from './hook-results.js';

const BY_DEFAULT = { resolve: resolveByDefault, load: loadByDefault };

const syncHooks = new Set();
/** Once `register` has been called: the way to the thread of hooks, or on that thread the hooks themselves. */
let asyncHooks;

/** Runs the `step` of each synchronous hook, the newest first, and then `last`. They share one `context`. */
function runSyncHooks(step, subject, context, last) {
  const link = (next, hook) => (given) => {
    let hasCalledNext = false;
    const result = hook(given, context, (nextSubject, changes) => {
      hasCalledNext = true;
      Object.assign(context, changes);
      return next(nextSubject);
    });
    if (result === null || typeof result !== 'object') throw invalidReturnValue('an object', step, result);
    if (!hasCalledNext && !result.shortCircuit)
      throw invalidProperty('true', step, 'shortCircuit', result.shortCircuit);
    checkProperties(step, result, step);
    return result;
  };
  const hooks = [...syncHooks].map((hook) => hook[step]).filter(Boolean);
  return hooks.reduce(link, (given) => last(given, context))(subject);
}

/** The loader's view. */
const dispatcher = {
  forRequire: runSyncHooks,

  /** The result is a promise only if the import `mayWait`. */
  forImport(step, subject, context, mayWait) {
    const onThisThread = (given, details) => runSyncHooks(step, given, details, BY_DEFAULT[step]);
    if (asyncHooks === undefined || isHostModule(subject)) return onThisThread(subject, context);
    if (isHooksThread()) {
      return mayWait ? asyncHooks.run(step, subject, context, onThisThread) : onThisThread(subject, context);
    }
    if (mayWait && ![...syncHooks].some((hook) => hook[step])) return asyncHooks.ask(step, subject, context);
    return runSyncHooks(step, subject, context, (...args) => asyncHooks.askAndBlock(step, ...args));
  },
};

const updateLoader = () => installHooks(dispatcher, syncHooks.size > 0, asyncHooks !== undefined);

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

/** Routes this thread's imports through the asynchronous hooks from now on. */
export function useAsyncHooks() {
  if (asyncHooks === undefined) {
    asyncHooks = isHooksThread()
      ? load('module/async-hooks.js').localHooks
      : load('module/hooks-client.js').startHooksThread();
    updateLoader();
  }
  return asyncHooks;
}

/** Adds the hooks that the module `specifier` exports. They run on a thread of their own. */
export function register(specifier, parentURL = undefined, options = undefined) {
  const isOptions = typeof parentURL === 'object' && parentURL !== null && !('href' in parentURL);
  if (isOptions) return register(specifier, parentURL.parentURL, parentURL);
  useAsyncHooks().register(`${specifier}`, `${parentURL ?? 'data:'}`, options?.data, options?.transferList);
}

/** `--experimental-loader`. */
export function registerLoaders() {
  const loaders = runtimeOptions.modules.loaders;
  load('module/warnings.js').warnOfLoaderFlag(loaders);
  const parentURL = load('url/convert.js').pathToFileURL(`${process.cwd()}/`);
  for (const specifier of loaders) register(specifier, parentURL);
}
