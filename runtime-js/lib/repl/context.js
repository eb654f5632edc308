// The global scope of a REPL: `require`, `module`, the builtin modules, `_` and `_error`.

import { requireBuiltin } from 'native:loader';
import { defineLazy } from '../internal/lazy.js';
import { createContext as createRealm, globalOf } from '../vm/context.js';
import { markPure } from './quiet/getters.js';

const Module = requireBuiltin('module');
const { dirname, join } = requireBuiltin('path');

/** The modules that need no `require`. Programs change this list through `repl.builtinModules`. */
export const autoloaded = {
  names: Module.builtinModules.filter((name) => !name.startsWith('_') && !name.startsWith('node:')),
};

export function workingDirectory() {
  try {
    return process.cwd();
  } catch {
    // It has been removed.
    return dirname(process.execPath);
  }
}

const defineHidden = (target, name, value) =>
  Reflect.defineProperty(target, name, { value, writable: true, configurable: true, enumerable: false });

/** Where `request` leads, if it is one of the `imports` or the own name of the working directory's package. */
function findInOwnPackage(request) {
  if (typeof request !== 'string' || !/^[^./]/.test(request) || Module.isBuiltin(request)) return undefined;
  // A module with a file has a package, and one without `paths` finds no other.
  const inside = Object.assign(new Module('<repl>'), {
    filename: join(workingDirectory(), '<repl>'),
    paths: [],
  });
  try {
    return Module._resolveFilename(request, inside, false);
  } catch (error) {
    if (error?.code !== 'MODULE_NOT_FOUND') throw error;
  }
}

function createRequire(module) {
  const require = (id) => module.require(findInOwnPackage(id) ?? id);
  const resolve = (request, options) =>
    Module._resolveFilename(
      (options ? undefined : findInOwnPackage(request)) ?? request,
      module,
      false,
      options,
    );
  resolve.paths = (request) => Module._resolveLookupPaths(request, module);
  const { _extensions: extensions, _cache: cache } = Module;
  return Object.assign(require, { resolve, main: process.mainModule, extensions, cache });
}

function createSeparateContext(output) {
  const context = createRealm();
  const global = globalOf(context);
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (Object.hasOwn(global, name)) continue;
    Object.defineProperty(context, name, Object.getOwnPropertyDescriptor(globalThis, name));
  }
  context.global = context;
  defineHidden(context, 'console', new (requireBuiltin('console').Console)(output));
  return context;
}

export function createContext(repl) {
  const context = repl.useGlobal ? globalThis : createSeparateContext(repl.output);
  const module = new Module('<repl>');
  module.paths = Module._nodeModulePaths(workingDirectory());
  const require = createRequire(module);
  defineHidden(context, 'module', module);
  defineHidden(context, 'require', require);
  for (const name of autoloaded.names) {
    if (name.includes('/') || Object.hasOwn(context, name)) continue;
    defineLazy(context, name, () => require(name), { enumerable: false });
  }
  return context;
}

/** `_` and `_error` show the last outcomes, until an input assigns to them. */
export function defineLastOutcomes(repl) {
  for (const [name, field, flag] of [
    ['_', 'last', 'underscoreAssigned'],
    ['_error', 'lastError', 'underscoreErrAssigned'],
  ]) {
    repl[flag] = false;
    const { context } = repl;
    const set = (value) => {
      if (context !== repl.context) return;
      repl[field] = value;
      if (!repl[flag]) repl.output.write(`Expression assignment to ${name} now disabled.\n`);
      repl[flag] = true;
    };
    Reflect.defineProperty(context, name, { configurable: true, get: markPure(() => repl[field]), set });
  }
}
