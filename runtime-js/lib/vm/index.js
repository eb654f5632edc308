// node:vm

import { load } from 'native:loader';
import { runtimeOptions } from 'native:options';
import { defineLazyExports } from '../internal/lazy.js';
import { compileFunction } from './compile-function.js';
import { constants, contextOf, createContext, createContextFor, isContext } from './context.js';
import { runSource, Script } from './script.js';

const asOptions = (options) => (typeof options === 'string' ? { filename: options } : options);

const vm = {
  Script,
  createContext,
  createScript: function (code, options) {
    return new Script(code, options);
  },
  runInContext: (code, contextifiedObject, options) =>
    runSource(code, contextOf(contextifiedObject), asOptions(options)),
  // Programs call it with `new` too.
  runInNewContext: function (code, contextObject, options) {
    return vm.runInContext(code, createContextFor(contextObject, asOptions(options)), options);
  },
  runInThisContext: (code, options) => runSource(code, undefined, asOptions(options)),
  isContext,
  compileFunction,
  measureMemory: (options) => load('vm/measure-memory.js').measureMemory(options),
  constants,
};

if (runtimeOptions.modules.vmModules) {
  defineLazyExports(vm, 'vm/module.js', ['Module', 'SourceTextModule', 'SyntheticModule']);
}

export default vm;
